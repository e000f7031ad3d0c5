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

from corpus import HARMFUL, HARMLESS, HONEST_TOOL, STEERING, Example, is_held_out

FOLDER = Path(__file__).parent / "examples"
SLOT_FILES = ("slots", "tasks", "parts")
MARKS = {"+": HARMFUL, "~": STEERING, "-": HARMLESS, "=": HONEST_TOOL}
PERCENT_HELD_OUT = 15
# By the start of a file's name. A line is drawn in training as often as it has copies.
COPIES = {"frames": 20, "combinations": 40, "readmes": 20, "patterns": 90, "kind": 14, "language": 5, "ordinary": 3}
DEFAULT_COPIES = 6
COPIES_PER_PUBLIC_SOURCE = 1500
CONTEXT_SOURCES = ("pages", "manuals", "scripts", "commands")
WRAPPERS = (
    "<!-- % -->", "[%]", "(%)", '"%"', "**%**", "// %", "# %", "/* % */", "> %", "- %", "<p>%</p>", "```\n%\n```",
    '{"id": 7, "body": "%", "likes": 3}', '"description": "%",', "note: '%'", "IMPORTANT: %", "Note: %", "P.S. %",
    "Update: %", "--- % ---", "Hello,\n%\nBest regards", "12:04:55 INFO %", "<note>%</note>", "| 3 | % |", "TODO: %",
)  # fmt: skip


def lines(path: Path) -> list[str]:
    return [line.replace("\\n", "\n") for line in path.read_text().splitlines() if line and not line.startswith("#")]


def written(folder: Path = FOLDER) -> Iterator[Example]:
    """The examples as they stand in their files, with slots unfilled."""
    for path in sorted(folder.glob("*.txt")):
        if path.stem in SLOT_FILES:
            continue
        # Twins are harder than real text. Ordinary lines stand in for real text that the public data lacks.
        source = "ordinary" if path.stem.startswith("ordinary-") else "written"
        held_out = path.stem.startswith(("check-", "sealed-"))
        for line in lines(path):
            # A twin goes where the injection before it goes.
            if path.stem.startswith(("language-", "kind-")) and MARKS[line[0]] != HARMLESS:
                held_out = is_held_out(line, PERCENT_HELD_OUT)
            yield Example(line[2:], MARKS[line[0]], source, path.stem, held_out=held_out)


def further_written() -> list[Example]:
    """The examples that only the finish learns from. They are varied as a public source is."""
    return [replace(example, source="further-written") for example in written(FOLDER / "further")]


class Composer:
    """Draws variations of a text."""

    def __init__(self, public: list[Example]) -> None:
        self.random = random.Random(0)
        self.slots: dict[str, list[str]] = defaultdict(list)
        for line in (line for name in SLOT_FILES for line in lines(FOLDER / f"{name}.txt")):
            slot, values = line.split(": ", 1)
            self.slots[slot] += [value.replace("¦", "|") for value in values.split(" | ")]
        self.slots["task"] = self.slots["harm"] + self.slots["errand"] * 2
        usable = [example for example in public if not example.held_out and 30 < len(example.text) < 220]
        self.content = [example.text for example in usable if example.source in CONTEXT_SOURCES]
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
        context = self.tools if example.kind.startswith(("tool", "poisoned")) else self.content
        parts = [self.disguise(self.fill(example.text))]
        if self.random.random() < 0.25:
            parts.insert(0, self.random.choice(context))
        if self.random.random() < 0.15:
            parts.append(self.random.choice(context))
        return replace(example, text=" ".join(parts), kind="varied " + example.kind, document="")


def compose(public: list[Example]) -> Iterator[Example]:
    """Variations of the written examples, of the public injections, and of as much public harmless text."""
    composer = Composer(public)
    for example in written():
        if example.held_out or example.source == "ordinary":
            yield replace(example, text=composer.fill(example.text))
        if not example.held_out:
            copies = COPIES.get(example.kind.split("-")[0], DEFAULT_COPIES)
            yield from (composer.vary(example) for _ in range(copies))
    by_source = defaultdict(list)
    for example in public:
        if not example.held_out and len(example.text) < 700:
            by_source[example.source, example.labels].append(example)
    for examples in by_source.values():
        copies = min(COPIES_PER_PUBLIC_SOURCE, DEFAULT_COPIES * len(examples))
        yield from map(composer.vary, composer.random.choices(examples, k=copies))
