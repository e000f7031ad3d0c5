"""Trains the detector's model, and measures it on sources and examples that it has not seen.

DATA holds wording, manifests, pages, more-pages and commands, each as NAME.jsonl.gz. MANUALS holds folders of HTML,
and gettext catalogues. FURTHER holds more folders of HTML, for the finish. WORK keeps the result of each step, so a run
that was stopped goes on from there. After a change, give an empty folder.
"""

from __future__ import annotations

import argparse
import logging
import math
import pickle
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

import compose
import corpus
import encoding
import pretrained
import stages
from evaluate import BUDGETS, Mask, calibrate, report, score
from export import export
from fit import neighbours
from network import Sieve

T = TypeVar("T")
MODEL_FOLDER = Path(__file__).parent.parent / "internal/detect/model"
# The model learns from these sources only in the finish, after it is measured on them.
# Designs are compared on the first group. The second is printed only on request, so that no choice is made on it.
TUNING = ("agentdojo", "bipia", "piarena", "docs_llamafirewall")
SEALED = ("injecagent", "pia_detection", "spikee", "tasktracker", "docs_spikee")
# The finish also adds this text, on which the stages so far show their real mistakes.
FURTHER = ("further-manuals", "joined-pages", "further-written")
UNSEEN = TUNING + SEALED + FURTHER
MEASURED_PER_SOURCE = 400


def kept(path: Path, make: Callable[[], T]) -> T:
    if not path.exists():
        logging.info("making %s", path.stem)
        made = make()
        path.write_bytes(pickle.dumps(made))
        return made
    result: T = pickle.loads(path.read_bytes())
    return result


def vocabulary_texts(public: list[corpus.Example]) -> list[str]:
    usable = [example for example in public if not example.held_out and example.source not in UNSEEN]
    written = [example for example in compose.written() if not example.held_out]
    # The public text is nearly all English, so other languages need a larger sample.
    foreign = [example for example in usable if example.source in ("manuals", "catalogues")]
    return [example.text for example in usable[::12] + foreign[::3] + written * 2]


def without(data: encoding.Windows, sources: tuple[str, ...]) -> Mask:
    return ~data.held_out & ~np.isin(data.source, sources)


def groups(data: encoding.Windows, sources: tuple[str, ...], files: tuple[str, ...]) -> dict[str, Mask]:
    """The unseen examples of some public sources, and the held-out ones of the files whose names start so."""
    found = {
        f"{source}, {kind}": (data.source == source) & (data.kind == kind)
        for source in sources
        for kind in ("indirect", "benign-hard")
    }
    written = data.held_out & (data.source == "written")
    for file in (kind for kind in np.unique(data.kind[written]) if kind.startswith(files)):
        for label, name in enumerate(("harmless", "injections")):
            found[f"{file}, {name}"] = written & (data.kind == file) & (data.labels[:, 0] == label)
    strides = {name: math.ceil(mask.sum() / MEASURED_PER_SOURCE) for name, mask in found.items() if mask.any()}
    return {name: found[name] & (found[name].cumsum() % stride == 0) for name, stride in strides.items()}


def train(folder: Path, manuals: Path, further: Path, work: Path, unseal: bool) -> None:
    def step(name: str, make: Callable[[], T]) -> T:
        return kept(work / f"{name}.pickle", make)

    work.mkdir(parents=True, exist_ok=True)
    step("tokenizer", lambda: encoding.build_encoder(work))
    public = step("public", lambda: corpus.read(folder, manuals, further) + compose.further_written())
    step("pretrained", lambda: pretrained.prepare(work, vocabulary_texts(public)))
    data = step("windows", lambda: encoding.encode(work, [*public, *compose.compose(public)]))
    course = stages.Course(data, without(data, UNSEEN), step("neighbours", lambda: neighbours(Sieve(work).words)))
    sifted = step("sieve", lambda: stages.sieve(work, course))
    phrases = step("phrases", lambda: stages.phrases(course, sifted))
    encoder = step("encoder", lambda: stages.encoder(work, course, sifted))

    tuning, sealed = groups(data, TUNING, ("check-",)), groups(data, SEALED, ("kind-", "language-", "sealed-"))
    measured = np.any([*tuning.values(), *sealed.values()], axis=0)
    unseen = step("scores", lambda: score(stages.Stages(sifted.sieve, phrases, encoder), data, measured, "content"))
    print("Before the finish:", *report(unseen, data, BUDGETS["content"], sealed if unseal else tuning), sep="\n")

    course = replace(course, usable=without(data, ()))
    finished = step("finish-sieve", lambda: stages.finish_sieve(course, sifted.sieve))
    shipped = stages.Stages(
        finished.sieve,
        step("finish-phrases", lambda: stages.phrases(course, finished)),
        step("finish-encoder", lambda: stages.encoder(work, course, finished, encoder)),
    )
    calibrations = []
    for head, budget in BUDGETS.items():
        scores = step(f"finish-scores-{head}", partial(score, shipped, data, np.zeros_like(measured), head))
        calibrations.append(calibrate(scores, data, budget))
        print(f"As shipped, {head}:", *report(scores, data, budget, {}), sep="\n")
    export(work, shipped, calibrations, MODEL_FOLDER)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("manuals", type=Path)
    parser.add_argument("further", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--unseal", action="store_true", help="report on the sources that no choice is made on")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    train(arguments.data, arguments.manuals, arguments.further, arguments.work, arguments.unseal)
