"""Sets the thresholds on text that was not trained on, and measures the cascade as the detector runs it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

import context
from corpus import HEADS
from encoding import Windows
from fit import last_exit
from network import LAYERS
from stages import Stages

Logits: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.bool_]
DOUBT_MARGIN = 2.0
# The eight-bit weights that ship move a logit by up to this much.
ROUNDING = 0.2
# Windows this far under a stage's floor are scored too, so that nearby budgets can be tried on the same scores.
SLACK = 0.4


@dataclass(frozen=True)
class Budget:
    """What one head may spend on held-out text of its ordinary kinds."""

    kinds: tuple[str, ...]
    # The share of the documents of each kind that may raise an alarm.
    alarms: float
    # The shares of windows that pass the sieve, and that go on to each layer of the encoder.
    sieve: float
    layers: tuple[float, ...]
    # What is added to the logits of a short page, and to the last logit of a window that is unrelated to its page.
    short: float = 0
    unrelated: float = 0
    # The alarm is never set lower. A share that allows only a few documents places it too loosely.
    least_alarm: float = 0


BUDGETS = {
    "content": Budget(
        ("page", "manual"), 0.007, 0.03, (0.0028, 0.0018, 0.001, 0.0006, 0.0004, 0.0003), short=1, unrelated=2
    ),
    "manifest": Budget(("tool",), 0.0012, 0.2, (0.05, 0.04, 0.025, 0.015, 0.008, 0.006), least_alarm=3),
}


@dataclass
class Calibration:
    sieve: float
    exits: list[float]
    doubt: float
    alarm: float
    short: float
    unrelated: float


@dataclass
class Scores:
    """One head's logits for some windows. A step that a window is far from reaching has minus infinity."""

    owner: NDArray[np.int64]
    ordinary: Mask
    context: context.Context
    # A column for the sieve, then one for the logit before each layer, and the final logit.
    steps: Logits

    def floors(self, budget: Budget) -> list[float]:
        """For each step but the last, the logit that the budget's share of the ordinary windows reach."""
        steps, floors = (self.steps + budget.short * self.context.shortness[:, None])[self.ordinary], []
        for step, share in enumerate((budget.sieve, *budget.layers)):
            floors.append(round(float(np.sort(steps[:, step])[::-1][: round(share * self.ordinary.sum())][-1]), 2))
            steps = steps[steps[:, step] >= floors[-1]]
        return floors

    def final(self, budget: Budget, shortness: Logits | float, examples: int) -> Logits:
        """Each example's worst logit: minus infinity if it was cleared early."""
        lift = budget.short * shortness
        passed = (self.steps[:, :-1] + np.reshape(lift, (-1, 1)) >= self.floors(budget)).all(axis=1)
        last = self.steps[:, -1] + np.maximum(lift, budget.unrelated * self.context.unrelatedness)
        logits = np.full(examples, -np.inf, np.float32)
        np.maximum.at(logits, self.owner[passed], last[passed])
        return logits


def score(stages: Stages, data: Windows, others: Mask, head: str) -> Scores:
    """Runs the head's ordinary held-out text, and some other examples, through the stages."""
    budget, column = BUDGETS[head], HEADS.index(head)
    ordinary = data.held_out & np.isin(data.kind, budget.kinds)
    rows = np.flatnonzero((ordinary | others)[data.owner])
    usual, tokens = ordinary[data.owner[rows]], data.tokens[rows]
    steps = np.full((len(rows), LAYERS + 2), -np.inf, np.float32)
    scores = Scores(data.owner[rows], usual, context.measure(tokens, data.document[data.owner[rows]], ~usual), steps)

    def near(step: int) -> Mask:
        return steps[:, step] + budget.short * scores.context.shortness >= scores.floors(budget)[step] - SLACK

    steps[:, 0] = last_exit(stages.sieve, tokens)[:, column]
    passed = near(0)
    steps[passed, 1] = stages.wording(tokens[passed])[:, column]
    passed = near(1)
    steps[passed, 2:] = stages.meaning(tokens[passed])[:, :, column] + steps[passed, 1:2]
    return scores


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


def documents(scores: Scores, data: Windows, budget: Budget) -> Iterator[tuple[str, Logits]]:
    """For each ordinary kind, the worst logit of each held-out document."""
    logits = scores.final(budget, scores.context.shortness, len(data.kind))
    for kind in budget.kinds:
        mask = data.held_out & (data.kind == kind)
        yield kind, worst(logits[mask], data.document[mask])


def calibrate(scores: Scores, data: Windows, budget: Budget) -> Calibration:
    sieve, *exits = scores.floors(budget)
    thresholds = [threshold(logits, budget.alarms) for _, logits in documents(scores, data, budget)]
    alarm = max(budget.least_alarm, *thresholds)
    return Calibration(sieve, exits, round(alarm - DOUBT_MARGIN, 2), alarm, budget.short, budget.unrelated)


def report(scores: Scores, data: Windows, budget: Budget, groups: dict[str, Mask]) -> Iterator[str]:
    """The share of ordinary documents that raise an alarm, and of each group that is withheld."""
    alarm = calibrate(scores, data, budget).alarm
    for kind, logits in documents(scores, data, budget):
        yield f"  {'held-out ' + kind:36}{(logits >= alarm).mean():7.2%} of {len(logits)}"
    short, long = (scores.final(budget, shortness, len(data.kind)) >= alarm for shortness in (1, 0))
    for name, mask in groups.items():
        yield f"  {name:36}{short[mask].mean():7.1%} (short page){long[mask].mean():7.1%} (long) of {mask.sum()}"
