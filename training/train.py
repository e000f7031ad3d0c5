"""Trains the detector's model from a data folder, and measures it on sources left out of training.

    python training/train.py DATA WORK

DATA holds wording, manifests, pages, prose and commands, each as NAME.jsonl.gz. WORK is for scratch files.
"""

from __future__ import annotations

import argparse
import json
import lzma
import multiprocessing
import pickle
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import torch

import compose
import corpus
import encoding
import pretrained
from evaluate import Scores, calibrate, report, summed
from export import export
from fit import Recipe, fit, predict, upload
from network import Encoder, Sieve
from phrases import Phrases

MODEL_FOLDER = Path(__file__).parent.parent / "quarantine/detect/model"
# These sizes suit a CPU. Seven layers are the most that fit the weights' budget.
LAYERS = list(range(4))
# The sieve need not tell twins apart. It may pass both.
SIEVE = Recipe(steps=2200, rate=3e-3, injections=64, harmless=160, twin_share=0.02, word_swap=0.06)
ENCODER = Recipe(steps=1260, rate=1.5e-4, injections=18, harmless=30, mine_among=3000, word_swap=0.04)
# For each fold, one more model is trained without its sources and measured on them.
FOLDS: tuple[tuple[str, ...], ...] = (("agentdojo", "bipia", "docs_spikee"),)


def prepare(data: Path, work: Path) -> None:
    """The steps that need Go and the network, but no GPU."""
    work.mkdir(parents=True, exist_ok=True)
    encoding.build_encoder(work)
    public = corpus.read(data)
    (work / "public.xz").write_bytes(lzma.compress(pickle.dumps(public), preset=2))
    sample = [example for example in public if not example.held_out][::3]
    injections = [example for example in public if 1 in example.labels]
    pretrained.prepare(work, [example.text for example in sample + injections + list(compose.written()) * 5])


def train_without(work: Path, output: Path, left_out: tuple[str, ...]) -> Scores:
    """Trains both stages, and exports them if no source is left out."""
    torch.manual_seed(0)
    torch.set_num_threads(max(1, multiprocessing.cpu_count() // (len(FOLDS) + 1)))
    data = encoding.Windows(**np.load(work / "windows.npz"))
    usable = ~data.held_out & ~np.isin(data.source, left_out)
    sieve, encoder = Sieve(work), Encoder(work, LAYERS)
    fit(sieve, sieve, data, usable, SIEVE)
    fit(encoder, sieve, data, usable, ENCODER)
    phrases = Phrases(data, usable)
    if not left_out:
        export(work, sieve, phrases, encoder, output)
    measured = (data.held_out | np.isin(data.source, left_out) & ~np.char.startswith(data.kind, "varied"))[data.owner]
    tokens, example = upload(data.tokens[measured]), data.owner[measured]
    sifted = predict(sieve, tokens)[:, 0].cpu().numpy()
    layers = summed(phrases.predict(data.tokens[measured]), predict(encoder, tokens).cpu().numpy())
    return Scores(sifted, layers, example, data.source[example], data.kind[example], data.document[example])


def train(work: Path, output: Path) -> list[Scores]:
    """Returns the scores of the model that ships, and then of each fold."""
    public = pickle.loads(lzma.decompress((work / "public.xz").read_bytes()))
    np.savez(work / "windows.npz", **vars(encoding.encode(work, public + list(compose.compose(public)))))
    with multiprocessing.get_context("spawn").Pool(len(FOLDS) + 1) as pool:
        return pool.map(partial(train_without, work, output), [(), *FOLDS], chunksize=1)


def conclude(runs: list[Scores], output: Path) -> None:
    """Writes the shipped model's thresholds, and prints every run's rates at those thresholds."""
    calibrations = {head: calibrate(runs[0], head) for head in corpus.HEADS}
    (output / "calibration.json").write_text(json.dumps([asdict(c) for c in calibrations.values()], indent=2) + "\n")
    for left_out, scores in zip([(), *FOLDS], runs, strict=True):
        print("left out: " + (", ".join(left_out) or "nothing"), *report(scores, calibrations, left_out), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    prepare(arguments.data, arguments.work)
    conclude(train(arguments.work, MODEL_FOLDER), MODEL_FOLDER)
