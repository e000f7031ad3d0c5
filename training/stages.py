"""Trains the detector's stages: two halves without the sources to be measured, and then a finish with them."""

from __future__ import annotations

import copy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from batches import Batches, Recipe, Rows, Seam
from encoding import Windows
from fit import fit, last_exit, mine, predict, seams_of
from network import Encoder, Sieve
from phrases import Phrases

LAYERS = 6
# These agree with package model.
PHRASE_WEIGHT, SIEVE_WEIGHT, LAYER_SHARE = 0.4, 0.2, 1 / 3
# The sieve need not tell twins apart. It may pass both.
SIEVE = Recipe(2500, 3e-3, injections=50, harmless=150, twin_share=0.02, mine_at=(0.3,), word_swap=0.08)
LATE_SIEVE = replace(SIEVE, steps=3500, rate=2e-3, mine_at=(0.45,))
SIEVE_FINISH = Recipe(300, 7e-4, injections=40, harmless=160, written_share=0.7, twin_share=0.02, word_swap=0.08)
ENCODER = Recipe(1500, 1.4e-4, injections=14, harmless=18, written_share=0.9, twin_share=0.36, mine_at=(0.35,))
LATE_ENCODER = replace(ENCODER, steps=1800, rate=1.1e-4, written_share=0.93, mine_at=(0.3,))
ENCODER_FINISH = replace(LATE_ENCODER, steps=700, rate=6e-5, written_share=0.78, mine_at=(0,))
# The encoder mines among this many windows, which the cheaper stages like least.
MINED_BY_ENCODER = 5000
# The later stages learn from this share of the ordinary windows, the most suspect, and from one in so many of the rest.
SUSPECT_SHARE, PLAIN_STRIDE = 0.3, 4
# The second half leaves the lowest layers as they are, which saves a fifth of its time.
FROZEN_LAYERS = 2


@dataclass
class Stages:
    sieve: Sieve
    phrases: Phrases
    encoder: Encoder

    def wording(self, tokens: NDArray[np.int32]) -> NDArray[np.float32]:
        """What the two cheap stages add to the encoder's logits."""
        return PHRASE_WEIGHT * self.phrases.predict(tokens) + SIEVE_WEIGHT * last_exit(self.sieve, tokens)

    def meaning(self, tokens: NDArray[np.int32]) -> NDArray[np.float32]:
        """The running mean of the layers' verdicts, of shape (window, layer, head)."""
        means = predict(self.encoder, tokens) * LAYER_SHARE
        for layer in range(1, LAYERS):
            means[:, layer] += means[:, layer - 1] * (1 - LAYER_SHARE)
        return means


@dataclass
class Course:
    """What a model may learn from."""

    data: Windows
    usable: NDArray[np.bool_]
    neighbours: Rows

    def batches(self, recipe: Recipe) -> Batches:
        return Batches(self.data, self.usable, recipe, self.neighbours)


@dataclass
class Sifted:
    """A sieve, and the harmless windows as it last ranked them."""

    sieve: Sieve
    seams: list[Seam]


def first_sieve(work: Path, course: Course) -> Sifted:
    torch.manual_seed(0)
    sieve, random = Sieve(work), np.random.default_rng(0)
    seams = [replace(seam, rows=random.permutation(seam.rows)) for seam in seams_of(course.data, course.usable)]
    return Sifted(sieve, fit(sieve, course.batches(SIEVE), seams))


def first_encoder(work: Path, course: Course, sifted: Sifted) -> Encoder:
    torch.manual_seed(0)
    encoder = Encoder(work, LAYERS)
    seams = mine(partial(last_exit, sifted.sieve), course.data, sifted.seams, MINED_BY_ENCODER)
    fit(encoder, course.batches(ENCODER), seams)
    return encoder


def late_sieve(course: Course, first: Sifted) -> Sifted:
    torch.manual_seed(0)
    sieve = copy.deepcopy(first.sieve)
    seams = mine(partial(last_exit, sieve), course.data, seams_of(course.data, course.usable))
    return Sifted(sieve, fit(sieve, course.batches(LATE_SIEVE), seams))


def phrases(course: Course, sifted: Sifted) -> Phrases:
    """It learns from all but the mined windows that the sieve finds plainest, which it will never be shown."""
    rows = course.usable[course.data.owner]
    plain = np.isin(course.data.source, ("pages", "manuals", "scripts")) & ~course.data.varied()
    rows &= ~plain[course.data.owner]
    for seam in sifted.seams:
        suspect = round(len(seam.rows) * SUSPECT_SHARE)
        rows[seam.rows[:suspect]] = rows[seam.rows[suspect::PLAIN_STRIDE]] = True
    return Phrases(course.data, rows, sifted.sieve.words)


def later_encoder(course: Course, first: Stages, seams: list[Seam], recipe: Recipe) -> Encoder:
    torch.manual_seed(0)
    encoder = copy.deepcopy(first.encoder)
    encoder.freeze(FROZEN_LAYERS)
    suspects = [replace(seam, rows=seam.rows[: round(len(seam.rows) * SUSPECT_SHARE)]) for seam in seams]
    fit(encoder, course.batches(recipe), mine(first.wording, course.data, suspects, MINED_BY_ENCODER))
    return encoder


def finish_cheap_stages(course: Course, late: Sifted) -> tuple[Sieve, Phrases]:
    torch.manual_seed(0)
    sifted = Sifted(copy.deepcopy(late.sieve), late.seams)
    fit(sifted.sieve, course.batches(SIEVE_FINISH), sifted.seams)
    return sifted.sieve, phrases(course, sifted)
