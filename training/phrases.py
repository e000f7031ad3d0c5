"""A linear model over words and pairs of near words. Its logit is added to the encoder's.

It is cheap enough to learn from every window, and it errs on other texts than the encoder does.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import SGDClassifier

from corpus import HEADS
from encoding import NONE, Windows

# These agree with package model.
HASH_BITS, WIDEST_GAP, LENGTH_DAMPING = 20, 3, 20
TWIN_WEIGHT = 0.3


def features(tokens: NDArray[np.int32]) -> sparse.csr_matrix:
    tokens = tokens.astype(np.uint32)
    rows, columns = [], []
    for gap in range(WIDEST_GAP + 1):
        first, second = tokens[:, : tokens.shape[1] - gap], tokens[:, gap:]
        present = second != NONE
        rows.append(present.nonzero()[0])
        # Gaps of two and three share their weights.
        keys = (first[present] << 16 | second[present]) + np.uint32(min(gap, 2) * 7919)
        columns.append(keys * np.uint32(0x9E3779B1) >> (32 - HASH_BITS))
    places = np.concatenate(rows), np.concatenate(columns)
    found = sparse.csr_matrix((np.ones(len(places[0]), np.float32), places), shape=(len(tokens), 1 << HASH_BITS))
    found.data[:] = 1
    return sparse.diags((np.diff(found.indptr) + LENGTH_DAMPING) ** -0.5, dtype=np.float32) @ found


class Phrases:
    """Eight-bit weights, a scale and a bias for each head."""

    def __init__(self, data: Windows, usable: NDArray[np.bool_]) -> None:
        # Not every window of a long injection is one.
        short = np.bincount(data.owner, minlength=len(usable)) <= 2
        models = []
        for head in range(len(HEADS)):
            labels = data.labels[:, head]
            rows = (usable & ((labels == 0) | (labels == 1) & short))[data.owner]
            weights = np.where((labels == 0) & (data.source == "written"), TWIN_WEIGHT, 1.0)
            model = SGDClassifier("log_loss", alpha=1e-7, max_iter=6, tol=None, average=True, random_state=0)
            owner = data.owner[rows]
            models.append(model.fit(features(data.tokens[rows]), labels[owner], sample_weight=weights[owner]))
        exact = np.concatenate([model.coef_ for model in models])
        self.scales = (np.abs(exact).max(axis=1) / 127).astype(np.float32)
        self.weights = np.round(exact / self.scales[:, None]).astype(np.int8)
        self.biases = np.concatenate([model.intercept_ for model in models]).astype(np.float32)

    def predict(self, tokens: NDArray[np.int32]) -> NDArray[np.float32]:
        """Logits of shape (window, head)."""
        return features(tokens) @ self.weights.T.astype(np.float32) * self.scales + self.biases
