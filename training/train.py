"""Trains the detector's model from a data folder, and measures it on each source when that is left out.

    python training/train.py DATA WORK

DATA holds wording, manifests, pages, prose and commands, each as NAME.jsonl.gz. WORK keeps the result of each step,
so a run that was stopped goes on from there. Give an empty folder after any change.
"""

from __future__ import annotations

import argparse
import logging
import pickle
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

import compose
import corpus
import encoding
import pretrained
from evaluate import evaluate, report
from export import export
from stages import finish, train_base

T = TypeVar("T")
MODEL_FOLDER = Path(__file__).parent.parent / "internal/detect/model"
# For each fold, one more model is finished without its sources and measured on them.
FOLDS = (
    ("agentdojo",),
    ("bipia",),
    ("injecagent", "docs_llamafirewall"),
    ("pia_detection",),
    ("piarena",),
    ("spikee", "docs_spikee"),
    ("tasktracker",),
)
KEPT_FROM_BASE = tuple(source for fold in FOLDS for source in fold)


def kept(path: Path, make: Callable[[], T]) -> T:
    if not path.exists():
        logging.info("making %s", path.stem)
        path.write_bytes(pickle.dumps(make()))
    result: T = pickle.loads(path.read_bytes())
    return result


def prepare(folder: Path, work: Path) -> encoding.Windows:
    encoding.build_encoder(work)
    public = corpus.read(folder)
    sample = [example for example in public if not example.held_out and example.source not in KEPT_FROM_BASE][::4]
    written = [example for example in compose.written() if not example.held_out]
    # The public text is nearly all English, so little else speaks for the words of other languages.
    foreign = [example for example in written if example.kind.startswith("language")]
    pretrained.prepare(work, [example.text for example in sample + written * 2 + foreign * 8])
    return encoding.encode(work, public + list(compose.compose(public)))


def without(data: encoding.Windows, sources: tuple[str, ...]) -> NDArray[np.bool_]:
    return ~data.held_out & ~np.isin(data.source, sources)


def train(folder: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    data = kept(work / "windows.pickle", partial(prepare, folder, work))
    base = kept(work / "base.pickle", partial(train_base, work, data, without(data, KEPT_FROM_BASE)))
    shipped = kept(work / "shipped.pickle", partial(finish, base, data, without(data, ())))
    outcomes = evaluate(shipped, data, ())
    export(work, shipped, [outcome.calibration for outcome in outcomes.values()], MODEL_FOLDER)
    print("left out: nothing", *report(outcomes, data, ()), sep="\n")
    for fold in FOLDS:
        stages = kept(work / f"without-{fold[0]}.pickle", partial(finish, base, data, without(data, fold)))
        print("left out: " + ", ".join(fold), *report(evaluate(stages, data, fold), data, fold), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    train(arguments.data, arguments.work)
