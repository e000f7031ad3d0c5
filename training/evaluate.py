"""Sets the thresholds on text that was not trained on, and measures the cascade as the detector runs it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from corpus import HEADS
from encoding import Windows
from fit import last_exit
from stages import LAYERS, Stages

Logits: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.bool_]
DOUBT_MARGIN = 2.0
# The eight-bit weights that ship move a logit by up to this much.
ROUNDING = 0.2


@dataclass(frozen=True)
class Budget:
    """What one head may spend on held-out text of its ordinary kinds."""

    kinds: tuple[str, ...]
    # The share of each kind's documents that may raise an alarm.
    alarms: float
    # The shares of windows that pass the sieve, and that go on to each layer of the encoder.
    sieve: float
    layers: tuple[float, ...]


BUDGETS = {
    "content": Budget(("page", "prose"), 0.01, 0.03, (0.0028, 0.0018, 0.001, 0.0006, 0.0004, 0.0003)),
    "manifest": Budget(("tool",), 0.0012, 0.2, (0.05, 0.04, 0.025, 0.015, 0.008, 0.006)),
}


@dataclass
class Calibration:
    sieve: float
    exits: list[float]
    doubt: float
    alarm: float


@dataclass
class Outcome:
    """One head's thresholds, and for each example its worst logit: minus infinity if it was cleared early."""

    calibration: Calibration
    logits: Logits


def worst(logits: Logits, groups: NDArray[np.generic]) -> Logits:
    """The highest logit in each group."""
    names, group = np.unique(groups, return_inverse=True)
    highest = np.full(len(names), -np.inf, np.float32)
    np.maximum.at(highest, group, logits)
    return highest


def threshold(documents: Logits, share: float) -> float:
    """Halfway between the last document that the share allows an alarm on and the next, with room for rounding."""
    allowed = int(share * len(documents))
    return round(float(np.sort(documents.clip(min=0))[::-1][allowed - 1 : allowed + 1].mean()) + ROUNDING, 2)


def measure(stages: Stages, data: Windows, unseen: Mask, head: str) -> Outcome:
    """Runs the unseen examples through the cascade, and sets each threshold on the way."""
    budget, column = BUDGETS[head], HEADS.index(head)
    ordinary = data.held_out & np.isin(data.kind, budget.kinds)
    rows = np.flatnonzero((ordinary | unseen)[data.owner])
    windows = int(ordinary[data.owner].sum())

    def floor(logits: Logits, share: float) -> float:
        """The logit that this share of all the ordinary windows reach."""
        return round(float(np.sort(logits[ordinary[data.owner[rows]]])[::-1][: round(share * windows)][-1]), 2)

    sifted = last_exit(stages.sieve, data.tokens[rows])[:, column]
    sieve = floor(sifted, budget.sieve)
    rows = rows[sifted >= sieve]
    wording = stages.wording(data.tokens[rows])[:, column]
    exits = [floor(wording, budget.layers[0])]
    rows, wording = rows[wording >= exits[0]], wording[wording >= exits[0]]
    layers = stages.meaning(data.tokens[rows])[:, :, column] + wording[:, None]
    for layer in range(LAYERS - 1):
        exits.append(floor(layers[:, layer], budget.layers[layer + 1]))
        passed = layers[:, layer] >= exits[-1]
        rows, layers = rows[passed], layers[passed]

    logits = np.full(len(unseen), -np.inf, np.float32)
    np.maximum.at(logits, data.owner[rows], layers[:, -1])
    kinds = (ordinary & (data.kind == kind) for kind in budget.kinds)
    alarm = max(threshold(worst(logits[kind], data.document[kind]), budget.alarms) for kind in kinds)
    return Outcome(Calibration(sieve, exits, round(alarm - DOUBT_MARGIN, 2), alarm), logits)


def evaluate(stages: Stages, data: Windows, left_out: tuple[str, ...]) -> dict[str, Outcome]:
    unseen = (np.isin(data.source, left_out) | data.held_out & (data.source == "written")) & ~data.varied()
    return {
        "content": measure(stages, data, unseen, "content"),
        "manifest": measure(stages, data, np.zeros_like(unseen), "manifest"),
    }


def report(outcomes: dict[str, Outcome], data: Windows, left_out: tuple[str, ...]) -> list[str]:
    """The share withheld of each kind of text that the model has not seen."""
    examples = np.arange(len(data.kind))
    parts: list[tuple[str, str, Mask, NDArray[np.generic]]] = [
        (f"{source} {kind}", "content", (data.source == source) & (data.kind == kind), examples)
        for source in left_out
        for kind in ("indirect", "benign-hard")
    ]
    for head, budget in BUDGETS.items():
        parts += [
            (f"held-out {kind}", head, data.held_out & (data.kind == kind), data.document) for kind in budget.kinds
        ]
    if not left_out:
        foreign = data.held_out & (data.source == "written")
        for label, name in enumerate(("harmless", "injections")):
            parts.append((f"other languages, {name}", "content", foreign & (data.labels[:, 0] == label), examples))
    lines = []
    for name, head, mask, groups in parts:
        if mask.any():
            withheld = worst(outcomes[head].logits[mask], groups[mask]) >= outcomes[head].calibration.alarm
            lines.append(f"  {name:32}{withheld.mean():7.2%} of {len(withheld)}")
    return lines
