"""Trains the detector's stages: first a base without the sources to be measured, and then a finish for each fold."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from batches import Batches, Recipe, Rows, Seam
from encoding import Windows
from fit import fit, last_exit, mine, neighbours, predict, seams_of
from network import Encoder, Sieve
from phrases import Phrases

LAYERS = 6
# These agree with package model.
PHRASE_WEIGHT, SIEVE_WEIGHT, LAYER_SHARE = 0.4, 0.2, 1 / 3
# The sieve need not tell twins apart. It may pass both.
SIEVE = Recipe(
    12_000, 3e-3, injections=40, harmless=160, twin_share=0.02, mine_at=(0.1, 0.25, 0.4, 0.6, 0.8), word_swap=0.08
)
SIEVE_FINISH = Recipe(300, 7e-4, injections=40, harmless=160, written_share=0.7, twin_share=0.02, word_swap=0.08)
ENCODER = Recipe(
    3700, 1.3e-4, injections=13, harmless=19, written_share=0.88, twin_share=0.36, mine_at=(0.12, 0.35, 0.65)
)
# The encoder mines among this many windows, which the cheaper stages like least.
MINED_BY_ENCODER = 6000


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
class Base:
    """What each finish starts from."""

    stages: Stages
    neighbours: Rows
    seams: list[Seam]


def train_base(work: Path, data: Windows, usable: NDArray[np.bool_]) -> Base:
    torch.manual_seed(0)
    sieve = Sieve(work)
    stages = Stages(sieve, Phrases(data, usable, sieve.words), Encoder(work, LAYERS))
    near = neighbours(stages.sieve.words)
    batches = partial(Batches, data, usable, neighbours=near)
    seams = fit(stages.sieve, batches(SIEVE), mine(stages.phrases.predict, data, seams_of(data, usable)))
    fit(stages.encoder, batches(ENCODER), mine(stages.wording, data, seams, MINED_BY_ENCODER))
    return Base(stages, near, seams)


def finish(base: Base, data: Windows, usable: NDArray[np.bool_]) -> Stages:
    """Only the cheap stages go on. The rest made the encoder no better on unseen sources, and worse outside English."""
    torch.manual_seed(0)
    sieve = copy.deepcopy(base.stages.sieve)
    fit(sieve, Batches(data, usable, SIEVE_FINISH, base.neighbours), base.seams)
    return Stages(sieve, Phrases(data, usable, sieve.words), base.stages.encoder)
