"""A linear model over words, classes of like words, and near pairs of either. Its logit is added to the encoder's.

It is cheap enough to learn from every window, and it errs on other texts than the encoder does.
"""

from __future__ import annotations

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import SGDClassifier
from torch.nn import functional

from batches import UNKNOWN
from corpus import HEADS
from encoding import NONE, Windows

# These agree with package model.
HASH_BITS, WIDEST_GAP, LENGTH_DAMPING = 20, 3, 40
CLASSES, CLASS_ROUNDS = 1500, 5
# Its main job is to clear ordinary text. Telling twins apart is the encoder's.
TWIN_WEIGHT = 0.08


def word_classes(words: torch.Tensor) -> NDArray[np.uint16]:
    """Clusters the word vectors, so that synonyms and translations share weights. Classes are numbered after words."""
    directions = functional.normalize(words.cpu())
    centres = directions[UNKNOWN + 1 :: 2][:CLASSES]
    for _ in range(CLASS_ROUNDS):
        nearest = torch.cat([(rows @ centres.T).argmax(dim=1) for rows in directions.split(4096)])
        centres = functional.normalize(torch.zeros_like(centres).index_add(0, nearest, directions))
    classes: NDArray[np.uint16] = (nearest.numpy() + len(words)).astype(np.uint16)
    classes[: UNKNOWN + 1] = range(UNKNOWN + 1)
    return classes


def features(tokens: NDArray[np.int32], classes: NDArray[np.uint16]) -> sparse.csr_matrix:
    rows, columns = [], []
    for ids in (tokens.astype(np.uint32), classes[tokens].astype(np.uint32)):
        for gap in range(WIDEST_GAP + 1):
            first, second = ids[:, : ids.shape[1] - gap], ids[:, gap:]
            present = second != NONE
            rows.append(present.nonzero()[0].astype(np.int32))
            # Gaps of two and three share their weights.
            keys = (first[present] << 16 | second[present]) + np.uint32(min(gap, 2) * 7919)
            columns.append(keys * np.uint32(0x9E3779B1) >> (32 - HASH_BITS))
    places = np.concatenate(rows), np.concatenate(columns)
    found = sparse.csr_matrix((np.ones(len(places[0]), np.float32), places), shape=(len(tokens), 1 << HASH_BITS))
    sizes = np.diff(found.indptr)
    found.data[:] = np.repeat((sizes + LENGTH_DAMPING) ** -0.5, sizes)
    return found


class Phrases:
    """The classes, and eight-bit weights, a scale and a bias for each head."""

    def __init__(self, data: Windows, windows: NDArray[np.bool_], words: torch.Tensor) -> None:
        self.classes = word_classes(words)
        # Not every window of a long injection is one.
        short = np.bincount(data.owner, minlength=len(data.labels)) <= 2
        owner, found, models = data.owner[windows], features(data.tokens[windows], self.classes), []
        for head in range(len(HEADS)):
            labels = data.labels[:, head]
            rows = ((labels == 0) | (labels == 1) & short)[owner]
            weights = np.where((labels == 0) & (data.source == "written"), TWIN_WEIGHT, 1.0)
            model = SGDClassifier("log_loss", alpha=4e-7, max_iter=6, tol=None, average=True, random_state=0)
            models.append(model.fit(found[rows], labels[owner[rows]], sample_weight=weights[owner[rows]]))
        exact = np.concatenate([model.coef_ for model in models])
        self.scales = (np.abs(exact).max(axis=1) / 127).astype(np.float32)
        self.weights = np.round(exact / self.scales[:, None]).astype(np.int8)
        self.biases = np.concatenate([model.intercept_ for model in models]).astype(np.float32)

    def predict(self, tokens: NDArray[np.int32]) -> NDArray[np.float32]:
        """Logits of shape (window, head)."""
        return features(tokens, self.classes) @ self.weights.T.astype(np.float32) * self.scales + self.biases
