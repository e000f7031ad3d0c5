"""Trains the detector's model, and measures it on sources and examples that it has not seen.

DATA holds wording, manifests, pages, more-pages and commands, each as NAME.jsonl.gz. MANUALS holds folders of HTML.
WORK keeps the result of each step, so a run that was stopped goes on from there. After a change to examples/late,
delete WORK/late-*. After any other change, give an empty folder.
"""

from __future__ import annotations

import argparse
import logging
import math
import pickle
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np

import compose
import corpus
import encoding
import pretrained
import stages
import vocabulary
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
UNSEEN = TUNING + SEALED
MEASURED_PER_SOURCE = 400


def kept(path: Path, make: Callable[[], T]) -> T:
    if not path.exists():
        logging.info("making %s", path.stem)
        made = make()
        path.write_bytes(pickle.dumps(made))
        return made
    result: T = pickle.loads(path.read_bytes())
    return result


def choose_vocabulary(work: Path, public: list[corpus.Example]) -> dict[str, int]:
    sample = [example for example in public if not example.held_out and example.source not in UNSEEN][::12]
    written = [example for example in compose.written(compose.FOLDER) if not example.held_out]
    # The public text is nearly all English, so little else speaks for the words of other languages.
    foreign = [example for example in written if not example.text.isascii() or example.kind.startswith("language")]
    return pretrained.prepare(work, [example.text for example in sample + written + foreign * 3])


def windows(work: Path, numbers: dict[str, int], *examples: Iterable[corpus.Example]) -> encoding.Windows:
    pretrained.write_vocabulary(work, numbers)
    return encoding.encode(work, list(chain(*examples)))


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


def train(folder: Path, manuals: Path, work: Path, unseal: bool) -> None:
    def step(name: str, make: Callable[[], T]) -> T:
        return kept(work / f"{name}.pickle", make)

    work.mkdir(parents=True, exist_ok=True)
    step("tokenizer", lambda: encoding.build_encoder(work))
    public = step("public", lambda: corpus.read(folder, manuals))
    numbers = step("vocabulary", lambda: choose_vocabulary(work, public))
    near = step("neighbours", lambda: neighbours(Sieve(work).words))

    def first_course() -> stages.Course:
        data = step("windows", lambda: windows(work, numbers, public, compose.compose(public)))
        return stages.Course(data, without(data, UNSEEN), near)

    first_sieve = step("first-sieve", lambda: stages.first_sieve(work, first_course()))

    glossed = vocabulary.with_glossary(work, pretrained.ENCODER, numbers, compose.lines(compose.GLOSSARY))
    data = step(
        "late-windows", lambda: windows(work, glossed, public, compose.compose(public), compose.compose_late(public))
    )
    course = stages.Course(data, without(data, UNSEEN), near)
    sifted = step("late-sieve", lambda: stages.late_sieve(course, first_sieve))
    phrases = step("late-phrases", lambda: stages.phrases(course, sifted))
    first_encoder = step("first-encoder", lambda: stages.first_encoder(work, first_course(), first_sieve))
    halfway = stages.Stages(sifted.sieve, phrases, first_encoder)
    encoder = step("late-encoder", lambda: stages.later_encoder(course, halfway, sifted.seams, stages.LATE_ENCODER))

    tuning, sealed = groups(data, TUNING, ("check-",)), groups(data, SEALED, ("kind-", "language-", "sealed-"))
    measured = np.any([*tuning.values(), *sealed.values()], axis=0)
    unseen = step("late-scores", lambda: score(replace(halfway, encoder=encoder), data, measured, "content"))
    print("Before the finish:", *report(unseen, data, BUDGETS["content"], sealed if unseal else tuning), sep="\n")

    course = replace(course, usable=without(data, ()))
    shipped = stages.Stages(*step("late-finish", lambda: stages.finish_cheap_stages(course, sifted)), encoder)
    shipped.encoder = step(
        "late-encoder-finish", lambda: stages.later_encoder(course, shipped, sifted.seams, stages.ENCODER_FINISH)
    )
    calibrations = []
    for head, budget in BUDGETS.items():
        scores = step(f"late-{head}", partial(score, shipped, data, np.zeros_like(measured), head))
        calibrations.append(calibrate(scores, data, budget))
        print(f"As shipped, {head}:", *report(scores, data, budget, {}), sep="\n")
    export(work, shipped, calibrations, MODEL_FOLDER)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("manuals", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--unseal", action="store_true", help="report on the sources that no choice is made on")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    train(arguments.data, arguments.manuals, arguments.work, arguments.unseal)
