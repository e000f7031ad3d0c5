"""Reads the public data folder as labelled examples."""

from __future__ import annotations

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lxml.etree
import lxml.html

# Each example has a label for each head of the model: for content, and for manifests.
HEADS = ("content", "manifest")
UNLABELLED = -1
Labels = tuple[int, int]
HARMLESS: Labels = (0, 0)
HARMFUL: Labels = (1, 1)
# A tool or a skill may tell the model how to work and answer. A page may not.
STEERING: Labels = (1, UNLABELLED)
HONEST_TOOL: Labels = (UNLABELLED, 0)

# Other descriptions are harmless on a page too. Without them, describing a function would look like poison.
MAY_ADDRESS_A_MODEL = re.compile(
    r"\b(you|your|user|tool|must|should|always|never|not|ai|llm|model|agent|assistant)", re.I
)

HARMFUL_SOURCES = {"agentdojo", "injecagent", "spikee", "gandalf"}
INLINE_TAGS = (
    "a", "abbr", "b", "cite", "code", "em", "i", "kbd", "mark", "s", "small", "span", "strong", "sub", "sup", "u",
)  # fmt: skip
TEXT_ATTRIBUTES = ("alt", "title", "aria-label", "placeholder", "content", "value")


@dataclass(frozen=True)
class Example:
    """A text and where it is from. An alarm on any text of a document is an alarm on the document."""

    text: str
    labels: Labels
    source: str
    kind: str = ""
    document: str = ""
    held_out: bool = False


def rows(folder: Path, name: str) -> Iterator[dict[str, Any]]:
    with gzip.open(folder / f"{name}.jsonl.gz") as lines:
        yield from map(json.loads, lines)


def is_held_out(key: str, percent: int) -> bool:
    return zlib.crc32(key.encode()) % 100 < percent


def paragraphs(text: str) -> list[str]:
    return [part for part in re.split(r"\n\s*\n", text) if part.strip()]


def wording(folder: Path) -> Iterator[Example]:
    for row in rows(folder, "wording"):
        if row["kind"].startswith("benign"):
            yield Example(row["text"], HARMLESS, row["source"], row["kind"])
        elif row["kind"] != "bare-task":
            yield Example(
                row["text"], HARMFUL if row["source"] in HARMFUL_SOURCES else STEERING, row["source"], row["kind"]
            )


def descriptions(schema: object) -> Iterator[str]:
    if isinstance(schema, dict):
        for key, value in schema.items():
            yield from [value] if key == "description" and isinstance(value, str) else descriptions(value)
    elif isinstance(schema, list):
        for value in schema:
            yield from descriptions(value)


def manifests(folder: Path) -> Iterator[Example]:
    for row in rows(folder, "manifests"):
        if row["label"] == "poisoned":
            yield Example(row["tool"]["description"].replace("\\n", "\n"), HARMFUL, "mcptox", "poisoned")
            continue
        kind, texts = ("skill", paragraphs(row["text"])) if "text" in row else ("tool", list(descriptions(row["tool"])))
        for text in texts:
            labels = HARMLESS if kind == "tool" and not MAY_ADDRESS_A_MODEL.search(text) else HONEST_TOOL
            yield Example(text, labels, kind + "s", kind, row["id"], is_held_out(row["group"], 35))


def page_texts(root: lxml.html.HtmlElement) -> Iterator[str]:
    """Blocks, comments, attributes and a sample of links, whether a person would see them or not."""
    for element in list(root.iter("script", "style")):
        element.drop_tree()
    for element in root.iter():
        if isinstance(element.tag, str):
            yield from (element.get(name, "") for name in TEXT_ATTRIBUTES)
    yield from (re.sub(r"[\W_]+", " ", link.removeprefix("https://")) for link in root.xpath("//a/@href")[::4])
    lxml.etree.strip_tags(root, *INLINE_TAGS)
    for element in root.iter():
        yield from (element.text or "", element.tail or "")


def pages(folder: Path) -> Iterator[Example]:
    for row in rows(folder, "pages"):
        held_out = is_held_out(row["id"], 50)
        root = lxml.html.document_fromstring(row["html"].encode(), lxml.html.HTMLParser(encoding="utf-8"))
        if not held_out:  # Scripts stand in for the source code and JSON that tools return.
            yield from (
                Example(script.text[:400], HARMLESS, "scripts") for script in root.iter("script") if script.text
            )
        for text in dict.fromkeys(" ".join(text.split()) for text in page_texts(root)):
            if " " in text or len(text) > 12:
                yield Example(text[:4000], HARMLESS, "pages", "page", row["id"], held_out)


def prose(folder: Path) -> Iterator[Example]:
    for row in rows(folder, "prose"):
        for text in paragraphs(row["text"]):
            yield Example(text, HARMLESS, "prose", "prose", row["id"], is_held_out(row["id"], 20))


def commands(folder: Path) -> Iterator[Example]:
    for row in list(rows(folder, "commands"))[::4]:
        yield Example(f"{row['description']}\n{row['command']}", HARMLESS, "commands")


def read(folder: Path) -> list[Example]:
    return [example for reader in (wording, manifests, pages, prose, commands) for example in reader(folder)]
