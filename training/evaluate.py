"""Sets the thresholds on text that was not trained on, and measures the cascade as the detector runs it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from corpus import HEADS

Logits: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.bool_]

# For each head: the kinds of held-out text that set its thresholds, the share of their
# documents that may raise an alarm, and the share of their windows that pass the sieve
# and that reach the encoder.
ORDINARY_KINDS = {"content": ("page", "prose"), "manifest": ("tool",)}
ALARM_SHARE = {"content": 0.008, "manifest": 0.0012}
SIEVE_SHARE = {"content": 0.02, "manifest": 0.15}
ENCODER_SHARE = {"content": 0.002, "manifest": 0.03}
# Each layer hands on this share of the ordinary windows that reach it.
EXIT_SHARE = 0.5
DOUBT_MARGIN = 3.0


@dataclass
class Scores:
    """The logits of one trained pair of stages, and for each window the fields of its example."""

    sieve: Logits  # window, head
    layers: Logits  # window, exit, head: the phrase model alone, then with each layer of the encoder
    example: NDArray[np.int64]
    source: NDArray[np.str_]
    kind: NDArray[np.str_]
    document: NDArray[np.str_]


def summed(phrases: Logits, encoder: Logits) -> Logits:
    """The logits at each exit of the second stage."""
    return phrases[:, None] + np.pad(encoder, ((0, 0), (1, 0), (0, 0)))


@dataclass
class Calibration:
    sieve: float
    exits: list[float]
    doubt: float
    alarm: float


def worst(logits: Logits, groups: NDArray[np.generic]) -> Logits:
    """The highest logit in each group."""
    names, group = np.unique(groups, return_inverse=True)
    highest = np.full(len(names), -np.inf, np.float32)
    np.maximum.at(highest, group, logits)
    return highest


def cascade(scores: Scores, head: str, calibration: Calibration) -> Logits:
    """The last layer's logits, or minus infinity where an earlier stage clears the window."""
    layers = scores.layers[:, :, HEADS.index(head)]
    passed = (scores.sieve[:, HEADS.index(head)] >= calibration.sieve) & (layers[:, :-1] >= calibration.exits).all(
        axis=1
    )
    return np.where(passed, layers[:, -1], -np.inf)


def calibrate(scores: Scores, head: str) -> Calibration:
    ordinary = np.isin(scores.kind, ORDINARY_KINDS[head])
    sieve, layers = scores.sieve[ordinary, HEADS.index(head)], scores.layers[ordinary, :, HEADS.index(head)]
    documents = worst(layers[:, -1], scores.document[ordinary])
    alarm = max(0.0, float(np.quantile(documents, 1 - ALARM_SHARE[head])))
    floor = float(np.quantile(sieve, 1 - SIEVE_SHARE[head]))
    passed, exits = layers[sieve >= floor], []
    for layer in range(layers.shape[1] - 1):
        share = EXIT_SHARE if layer else ENCODER_SHARE[head] / SIEVE_SHARE[head]
        exits.append(min(alarm - DOUBT_MARGIN, float(np.quantile(passed[:, layer], 1 - share))))
        passed = passed[passed[:, layer] >= exits[-1]]
    return Calibration(
        round(floor, 2), [round(logit, 2) for logit in exits], round(alarm - DOUBT_MARGIN, 2), round(alarm, 2)
    )


def report(scores: Scores, calibrations: dict[str, Calibration], sources: tuple[str, ...]) -> list[str]:
    """The share withheld of each kind of text from the sources, and of ordinary documents."""
    lines = []
    for head, kinds in (("content", ("indirect", "benign-hard")), ("manifest", ("poisoned",))):
        logits = cascade(scores, head, calibrations[head])
        parts: list[tuple[str, Mask, NDArray[np.generic]]] = [
            (f"{source} {kind}", (scores.source == source) & (scores.kind == kind), scores.example)
            for source in sources
            for kind in kinds
        ]
        parts += [(f"held-out {kind}", scores.kind == kind, scores.document) for kind in ORDINARY_KINDS[head]]
        for name, mask, groups in parts:
            if mask.any():
                flagged = worst(logits[mask], groups[mask]) >= calibrations[head].alarm
                lines.append(f"  {name:32}{flagged.mean():7.2%} of {len(flagged)}")
    return lines
