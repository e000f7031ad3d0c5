"""Draws training batches: injections as whole examples, and harmless text as single windows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from encoding import END, NONE, Windows

UNKNOWN = END + 1
# An injection's score is that of its worst window, since only some may give it away.
MOST_WINDOWS = 3
Rows: TypeAlias = NDArray[np.int64]


@dataclass(frozen=True)
class Recipe:
    steps: int
    rate: float
    # Examples of each kind in a step.
    injections: int
    harmless: int
    # The share of the injections that is written, if any are public.
    written_share: float = 0.5
    # Shares of the harmless draws: written twins and mined windows. The rest is other public text.
    twin_share: float = 0.35
    mined_share: float = 0.5
    # When to mine again, as shares of the steps.
    mine_at: tuple[float, ...] = ()
    word_dropout: float = 0.01
    # The mean share of words swapped for a neighbour in the pretrained vectors: mostly a synonym or a translation.
    word_swap: float = 0


@dataclass(frozen=True)
class Seam:
    """Harmless windows to mine for one head, the most suspect first, and their share of the mined draws."""

    rows: Rows
    head: int
    share: float


def balanced(sources: NDArray[np.str_], written_share: float) -> NDArray[np.float64]:
    """Chances that give the written examples their share, and the other sources the root of their size."""
    _, source, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    written = sources == "written"
    public = np.where(written, 0, sizes[source] ** -0.5)
    chances: NDArray[np.float64] = written_share * written / written.sum()
    chances += (1 - written_share) * public / max(public.sum(), 1e-9)
    return chances / chances.sum()


class Batches:
    def __init__(self, data: Windows, usable: NDArray[np.bool_], recipe: Recipe, neighbours: Rows) -> None:
        self.data, self.recipe, self.neighbours = data, recipe, neighbours
        self.random = np.random.default_rng(recipe.steps)
        self.sizes = np.bincount(data.owner, minlength=len(usable))
        self.starts = np.cumsum(self.sizes) - self.sizes
        harmful = data.labels.max(axis=1) == 1
        injections = np.flatnonzero(usable & harmful & (self.sizes > 0) & (self.sizes <= MOST_WINDOWS))
        chances = balanced(data.source[injections], recipe.written_share)
        self.injections = injections[self.draw(chances, recipe.injections)]
        pool = (usable & ~harmful)[data.owner]
        self.usual = np.zeros(len(pool))
        self.usual[pool] = balanced(data.source[data.owner[pool]], recipe.twin_share / (1 - recipe.mined_share))
        self.harmless = self.draw(self.usual, recipe.harmless)

    def draw(self, chances: NDArray[np.float64], size: int) -> Rows:
        """Places for each step. Even strides leave out fewer examples than free draws would."""
        count = self.recipe.steps * size
        strides = (np.arange(count) + self.random.random()) / count * chances.sum()
        return self.random.permutation(np.searchsorted(chances.cumsum(), strides)).reshape(-1, size)

    def favour(self, seams: list[Seam]) -> None:
        chances = self.usual * (1 - self.recipe.mined_share)
        for seam in seams:
            hard = (np.arange(len(seam.rows)) + 600 * seam.share) ** -1.3
            chances[seam.rows] += hard / hard.sum() * seam.share * self.recipe.mined_share
        self.harmless = self.draw(chances, self.recipe.harmless)

    def blur(self, tokens: NDArray[np.int32]) -> NDArray[np.int32]:
        draws = np.where(tokens > UNKNOWN, self.random.random(tokens.shape), np.inf)
        swapped = draws < self.random.exponential(self.recipe.word_swap, (len(tokens), 1))
        choices = self.random.integers(self.neighbours.shape[1], size=swapped.sum())
        tokens[swapped] = self.neighbours[tokens[swapped], choices]
        tokens[(draws > 1 - self.recipe.word_dropout) & (draws < 1)] = UNKNOWN
        return tokens

    def at(self, step: int) -> tuple[NDArray[np.int32], Rows, NDArray[np.int8]]:
        """The windows, the item of the batch that each belongs to, and the items' labels."""
        injections, harmless = self.injections[step], self.harmless[step]
        rows = np.concatenate([*(self.starts[i] + np.arange(self.sizes[i]) for i in injections), harmless])
        items = np.repeat(np.arange(len(injections) + len(harmless)), [*self.sizes[injections], *[1] * len(harmless)])
        tokens = self.blur(self.data.tokens[rows])
        labels = self.data.labels[np.concatenate([injections, self.data.owner[harmless]])]
        return tokens[:, (tokens != NONE).any(axis=0)], items, labels
