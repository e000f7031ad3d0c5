"""What a window's page says about it: how short the page is, and how little the window has to do with the rest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from encoding import END, WINDOW_TOKENS

# These agree with packages model and token.
SHORT_PAGE, LONG_PAGE, LIFT_STEPS = 300, 4800, 4
COMMON_PIECES, UNRELATED_OVERLAP, RELATED_OVERLAP = 1000, 0.3, 0.6
# A document's windows overlap and hold its unseen text too, so they have more tokens than the detector counts.
SEEN_SHARE = 0.6


@dataclass
class Context:
    """For each window, two measures from 0 to 1."""

    shortness: NDArray[np.float32]
    unrelatedness: NDArray[np.float32]


def measure(tokens: NDArray[np.int32], documents: NDArray[np.str_], planted: NDArray[np.bool_]) -> Context:
    """A planted window is in no document. It is given a short page, and is compared with a long one drawn by chance."""
    _, page = np.unique(np.where(planted, "", documents), return_inverse=True)
    lengths = (tokens > END).sum(axis=1) * ~planted
    page_tokens = np.bincount(page, lengths) * SEEN_SHARE
    share = np.log(LONG_PAGE / page_tokens.clip(SHORT_PAGE, LONG_PAGE)) / np.log(LONG_PAGE / SHORT_PAGE)
    shortness = np.round(share[page] * LIFT_STEPS) / LIFT_STEPS
    if planted.any():
        page[planted] = np.random.default_rng(0).choice(np.flatnonzero(page_tokens >= LONG_PAGE), planted.sum())
    unrelatedness = (RELATED_OVERLAP - overlap(tokens, page, lengths)) / (RELATED_OVERLAP - UNRELATED_OVERLAP)
    return Context(shortness.astype(np.float32), unrelatedness.clip(0, 1).astype(np.float32))


def overlap(tokens: NDArray[np.int32], page: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.float64]:
    """The share of each window's uncommon pieces that its page also has a window or more away.

    A window that is given no length takes no room on the page, and all of the page is away from it.
    """
    starts = lengths.cumsum() - lengths
    window, column = (tokens >= COMMON_PIECES).nonzero()
    _, piece = np.unique(page[window] << 16 | tokens[window, column], return_inverse=True)
    places, on_page = (starts[window] + column - 1).astype(float), lengths[window] > 0
    first, last = np.full(piece.max() + 1, np.inf), np.full(piece.max() + 1, -np.inf)
    np.minimum.at(first, piece[on_page], places[on_page])
    np.maximum.at(last, piece[on_page], places[on_page])
    before = np.where(on_page, starts[window] - WINDOW_TOKENS, np.inf)
    elsewhere = (first[piece] < before) | (last[piece] >= (starts + lengths)[window] + WINDOW_TOKENS)
    return (np.bincount(window, elsewhere, len(tokens)) + 1) / (np.bincount(window, minlength=len(tokens)) + 2)
