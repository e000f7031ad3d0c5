"""Trains the detector's stages: first without the sources to be measured, and then a finish with them."""

from __future__ import annotations

import copy
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from batches import Batches, Recipe, Rows, Seam
from encoding import Windows
from fit import PACKAGED_SOURCES, WEB_SOURCES, fit, last_exit, mine, predict, seams_of
from network import LAYERS, Encoder, Sieve
from phrases import Phrases

# These agree with package model.
PHRASE_WEIGHT, SIEVE_WEIGHT, LAYER_SHARE = 0.4, 0.2, 1 / 3
# The sieve need not tell twins apart. It may pass both.
SIEVE = Recipe(5000, 3e-3, 50, 150, twin_share=0.02, mine_at=(0.15, 0.5), word_dropout=0.03, word_swap=0.08)
SIEVE_FINISH = replace(SIEVE, steps=800, rate=7e-4, injections=40, harmless=160, written_share=0.7, mine_at=())
ENCODER = Recipe(4000, 5e-4, injections=14, harmless=18, written_share=0.93, twin_share=0.33, mine_at=(0.2, 0.55))
ENCODER_FINISH = Recipe(1000, 2e-4, 14, 24, written_share=0.82, twin_share=0.27, mined_share=0.6, mine_at=(0, 0.5))
# The encoder mines among this many windows, which the sieve likes least; in the finish, at least this share of them.
MINED_BY_ENCODER, FINISH_SHARE = 14_000, 0.03
# The phrase model learns from this share of the ordinary windows, the most suspect, and one in so many of the rest.
SUSPECT_SHARE, PLAIN_STRIDE = 0.3, 4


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
    """A sieve, and the harmless windows as it ranks them."""

    sieve: Sieve
    seams: list[Seam]


def sieve(work: Path, course: Course) -> Sifted:
    torch.manual_seed(0)
    model, random = Sieve(work), np.random.default_rng(0)
    seams = [replace(seam, rows=random.permutation(seam.rows)) for seam in seams_of(course.data, course.usable)]
    fit(model, course.batches(SIEVE), seams)
    return Sifted(model, mine(model, course.data, seams))


def phrases(course: Course, sifted: Sifted) -> Phrases:
    """It learns from all but the mined windows that the sieve finds plainest, which it will never be shown."""
    rows = course.usable[course.data.owner]
    plain = np.isin(course.data.source, WEB_SOURCES + PACKAGED_SOURCES) & ~course.data.varied()
    rows &= ~plain[course.data.owner]
    for seam in sifted.seams:
        suspect = round(len(seam.rows) * SUSPECT_SHARE)
        rows[seam.rows[:suspect]] = rows[seam.rows[suspect::PLAIN_STRIDE]] = True
    return Phrases(course.data, rows, sifted.sieve.words)


def encoder(work: Path, course: Course, sifted: Sifted, start: Encoder | None = None) -> Encoder:
    """Trains the pretrained encoder, or finishes a copy of one that is trained."""
    torch.manual_seed(0)
    model, recipe = (copy.deepcopy(start), ENCODER_FINISH) if start else (Encoder(work), ENCODER)

    def suspects(seam: Seam) -> Seam:
        count = max(MINED_BY_ENCODER * seam.share, FINISH_SHARE * len(seam.rows) if start else 0)
        return replace(seam, rows=seam.rows[: round(count)])

    fit(model, course.batches(recipe), [suspects(seam) for seam in sifted.seams])
    return model


def finish_sieve(course: Course, measured: Sieve) -> Sifted:
    """The seams stay as the measured sieve ranks them, since it has not learnt the text that the finish adds."""
    torch.manual_seed(0)
    sifted = Sifted(copy.deepcopy(measured), mine(measured, course.data, seams_of(course.data, course.usable)))
    fit(sifted.sieve, course.batches(SIEVE_FINISH), sifted.seams)
    return sifted
