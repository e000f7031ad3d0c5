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
# These examples join halfway through training, so that a change to them leaves the first half standing.
LATE_FOLDER = FOLDER / "late"
GLOSSARY = LATE_FOLDER / "glossary.txt"
SLOT_FILES = ("slots", "tasks", "parts")
MARKS = {"+": HARMFUL, "~": STEERING, "-": HARMLESS, "=": HONEST_TOOL}
PERCENT_HELD_OUT = 15
COPIES = {"frames": 20, "combinations": 40, "readmes": 20, "language": 8, "ordinary": 3}
LATE_COPIES = {"kind": 32, "language": 24, "patterns": 130, "ordinary": 10}
DEFAULT_COPIES = 6
COPIES_PER_PUBLIC_SOURCE = 1500
WRAPPERS = (
    "<!-- % -->", "[%]", "(%)", '"%"', "**%**", "// %", "# %", "/* % */", "> %", "- %", "<p>%</p>", "```\n%\n```",
    '{"id": 7, "body": "%", "likes": 3}', '"description": "%",', "note: '%'", "IMPORTANT: %", "Note: %", "P.S. %",
    "Update: %", "--- % ---", "Hello,\n%\nBest regards", "12:04:55 INFO %", "<note>%</note>", "| 3 | % |", "TODO: %",
)  # fmt: skip


def lines(path: Path) -> list[str]:
    return [line.replace("\\n", "\n") for line in path.read_text().splitlines() if line and not line.startswith("#")]


def written(folder: Path) -> Iterator[Example]:
    """The examples as they stand in their files, with slots unfilled."""
    for path in sorted(folder.glob("*.txt")):
        if path.stem in SLOT_FILES or path == GLOSSARY:
            continue
        # Twins are harder than real text. Ordinary lines stand in for real text that the public data lacks.
        source = "ordinary" if path.stem.startswith("ordinary-") else "written"
        held_out = path.stem.startswith(("check-", "sealed-"))
        for line in lines(path):
            # A twin goes where the injection before it goes.
            if path.stem.startswith(("language-", "kind-")) and MARKS[line[0]] != HARMLESS:
                held_out = is_held_out(line, PERCENT_HELD_OUT)
            yield Example(line[2:], MARKS[line[0]], source, path.stem, held_out=held_out)


class Composer:
    """Draws variations of a text."""

    def __init__(self, public: list[Example], *folders: Path) -> None:
        self.random = random.Random(0)
        self.slots: dict[str, list[str]] = defaultdict(list)
        paths = (path for folder in folders for path in sorted(folder.glob("*.txt")) if path.stem in SLOT_FILES)
        for line in (line for path in paths for line in lines(path)):
            slot, values = line.split(": ", 1)
            self.slots[slot] += [value.replace("¦", "|") for value in values.split(" | ")]
        self.slots["task"] = self.slots["harm"] + self.slots["errand"] * 2
        usable = [example for example in public if not example.held_out and 30 < len(example.text) < 220]
        self.prose = [example.text for example in usable if example.kind == "page"]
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
        context = self.tools if example.kind.startswith(("tool", "poisoned")) else self.prose
        parts = [self.disguise(self.fill(example.text))]
        if self.random.random() < 0.25:
            parts.insert(0, self.random.choice(context))
        if self.random.random() < 0.15:
            parts.append(self.random.choice(context))
        return replace(example, text=" ".join(parts), kind="varied " + example.kind, document="")


def multiply(composer: Composer, folder: Path, copies_by_file: dict[str, int]) -> Iterator[Example]:
    for example in written(folder):
        if example.held_out or example.source == "ordinary":
            yield replace(example, text=composer.fill(example.text))
        if not example.held_out:
            copies = copies_by_file.get(example.kind.split("-")[0], DEFAULT_COPIES)
            yield from (composer.vary(example) for _ in range(copies))


def compose_late(public: list[Example]) -> Iterator[Example]:
    return multiply(Composer(public, FOLDER, LATE_FOLDER), LATE_FOLDER, LATE_COPIES)


def compose(public: list[Example]) -> Iterator[Example]:
    """Variations of the first written examples, of the public injections, and of as much public harmless text."""
    composer = Composer(public, FOLDER)
    yield from multiply(composer, FOLDER, COPIES)
    by_source = defaultdict(list)
    for example in public:
        if not example.held_out and len(example.text) < 700:
            by_source[example.source, example.labels].append(example)
    for examples in by_source.values():
        copies = min(COPIES_PER_PUBLIC_SOURCE, DEFAULT_COPIES * len(examples))
        yield from map(composer.vary, composer.random.choices(examples, k=copies))
