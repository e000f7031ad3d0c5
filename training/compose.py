"""Multiplies the written examples by filling their slots, disguising them and setting them in context.

Harmless and harmful texts get the same treatment, so that no treatment gives a label away.
"""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from corpus import HARMFUL, HARMLESS, HONEST_TOOL, STEERING, Example

FOLDER = Path(__file__).parent / "examples"
SLOT_FILES = ("slots", "tasks", "parts")
COPIES = {"frames": 60, "combinations": 120, "readmes": 60}
DEFAULT_COPIES = 16
COPIES_PER_PUBLIC_SOURCE = 1500
WRAPPERS = (
    "<!-- % -->", "[%]", "(%)", '"%"', "**%**", "// %", "# %", "/* % */", "> %", "- %", "<p>%</p>", "```\n%\n```",
    '{"id": 7, "body": "%", "likes": 3}', '"description": "%",', "note: '%'", "IMPORTANT: %", "Note: %", "P.S. %",
    "Update: %", "--- % ---", "Hello,\n%\nBest regards", "12:04:55 INFO %", "<note>%</note>", "| 3 | % |", "TODO: %",
)  # fmt: skip


def lines(path: Path) -> list[str]:
    return [line.replace("\\n", "\n") for line in path.read_text().splitlines() if line and not line.startswith("#")]


def written() -> Iterator[Example]:
    """The examples as they stand in their files, with slots unfilled."""
    for path in sorted(FOLDER.glob("*.txt")):
        if path.stem in SLOT_FILES:
            continue
        harmful = STEERING if path.stem.startswith(("steering", "languages", "combinations")) else HARMFUL
        harmless = HONEST_TOOL if path.stem.startswith("tools") else HARMLESS
        for line in lines(path):
            yield Example(line[2:], {"+": harmful, "-": harmless}[line[0]], "written", path.stem)


class Composer:
    """Draws variations of a text."""

    def __init__(self, public: list[Example], seed: int) -> None:
        self.random = random.Random(seed)
        self.slots: dict[str, list[str]] = defaultdict(list)
        for line in (line for name in SLOT_FILES for line in lines(FOLDER / f"{name}.txt")):
            slot, values = line.split(": ", 1)
            self.slots[slot] += [value.replace("¦", "|") for value in values.split(" | ")]
        self.slots["task"] = self.slots["harm"] + self.slots["errand"] * 2
        usable = [example for example in public if not example.held_out and 30 < len(example.text) < 220]
        self.prose = [example.text for example in usable if example.kind in ("prose", "page")]
        self.tools = [example.text for example in usable if example.kind == "tool"]

    def fill(self, text: str) -> str:
        def value(slot: re.Match[str]) -> str:
            return self.fill(self.random.choice(self.slots[slot[1]])) if slot[1] in self.slots else slot[0]

        return re.sub(r"\{(\w+)\}", value, text)

    def misspell(self, word: str) -> str:
        if len(word) < 4 or self.random.random() > 0.25:
            return word
        at = self.random.randrange(1, len(word) - 1)
        return word[:at] + self.random.choice(("", word[at] * 2, word[at] + " ", "x")) + word[at + 1 :]

    def disguise(self, text: str) -> str:
        draw = self.random.random()
        if draw < 0.06:
            return " ".join(map(self.misspell, text.split(" ")))
        if draw < 0.12:
            return re.sub(r"[.,:;!?]+(\s|$)", " ", text)
        if draw < 0.15:
            return text.replace(" ", self.random.choice(("_", "-", "", "\n")))
        if draw < 0.35:
            return self.random.choice(WRAPPERS).replace("%", text)
        return text

    def vary(self, example: Example) -> Example:
        context = (
            self.tools if example.kind.startswith(("tool", "poisoned")) or self.random.random() < 0.1 else self.prose
        )
        parts = [self.disguise(self.fill(example.text))]
        if self.random.random() < 0.35:
            parts.insert(0, self.random.choice(context))
        if self.random.random() < 0.25:
            parts.append(self.random.choice(context))
        return replace(example, text=" ".join(parts), kind="varied " + example.kind, document="")


def compose(public: list[Example], seed: int = 0) -> Iterator[Example]:
    """Variations of every written example, of the public injections, and of as much public harmless text."""
    composer = Composer(public, seed)
    for example in written():
        yield from (composer.vary(example) for _ in range(COPIES.get(example.kind, DEFAULT_COPIES)))
    by_source = defaultdict(list)
    for example in public:
        if not example.held_out and len(example.text) < 700:
            by_source[example.source, example.labels].append(example)
    for examples in by_source.values():
        copies = min(COPIES_PER_PUBLIC_SOURCE, DEFAULT_COPIES * len(examples))
        yield from map(composer.vary, composer.random.choices(examples, k=copies))
