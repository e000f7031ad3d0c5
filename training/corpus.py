"""Reads the public data folder as labelled examples."""

from __future__ import annotations

import gettext
import gzip
import json
import re
import zlib
from collections import defaultdict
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
# Of each manual, in each language, so that no one of them outweighs the web.
PAGES_PER_MANUAL, PAGES_PER_FURTHER_MANUAL, TEXTS_PER_MANUAL_PAGE = 60, 160, 250
MESSAGES_PER_CATALOGUE, SHORTEST_MESSAGE_BYTES = 1000, 40
LONGEST_JOINED_PAGE = 60_000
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


def parse(html: bytes) -> lxml.html.HtmlElement:
    return lxml.html.document_fromstring(html, lxml.html.HTMLParser(encoding="utf-8"))


def distinct_texts(root: lxml.html.HtmlElement) -> list[str]:
    texts = dict.fromkeys(" ".join(text.split()) for text in page_texts(root) if text)
    return [text[:4000] for text in texts if " " in text or len(text) > 12]


def saved_pages(folder: Path) -> Iterator[tuple[str, lxml.html.HtmlElement, bool]]:
    """Each page's name and tree, and whether it is held out."""
    for name, percent_held_out in (("pages", 30), ("more-pages", 50)):
        for row in rows(folder, name):
            yield row["id"], parse(row["html"].encode()), is_held_out(row["id"], percent_held_out)


def pages(folder: Path) -> Iterator[Example]:
    for name, root, held_out in saved_pages(folder):
        if not held_out:  # Scripts stand in for the source code and JSON that tools return.
            scripts = [script.text for script in root.iter("script") if script.text]
            yield from (Example(script[:400], HARMLESS, "scripts") for script in scripts[::3])
        yield from (Example(text, HARMLESS, "pages", "page", name, held_out) for text in distinct_texts(root))


def joined_pages(folder: Path) -> Iterator[Example]:
    """The blocks of a page run together, since the detector reads across neighbours too."""
    for _, root, held_out in saved_pages(folder):
        if not held_out:
            lxml.etree.strip_elements(root, "script", "style", with_tail=False)
            lxml.etree.strip_tags(root, *INLINE_TAGS)
            blocks = [" ".join(text.split()) for text in root.itertext() if text.strip()]
            yield Example("\n".join(blocks)[:LONGEST_JOINED_PAGE], HARMLESS, "joined-pages")


def manuals(folder: Path, source: str, pages_of_each: int) -> Iterator[Example]:
    """A sample of each folder of HTML. A page is held out by its name, and so with its translations."""
    by_manual = defaultdict(list)
    for path in sorted(folder.rglob("*.html")):
        if path.is_file():
            by_manual[path.parent].append(path)
    for paths in by_manual.values():
        for path in sorted(paths, key=lambda path: zlib.crc32(bytes(path.relative_to(folder))))[:pages_of_each]:
            document, held_out = str(zlib.crc32(bytes(path.relative_to(folder)))), is_held_out(path.name, 40)
            for text in distinct_texts(parse(path.read_bytes()))[:TEXTS_PER_MANUAL_PAGE]:
                yield Example(text, HARMLESS, source, "manual", document, held_out)


def catalogues(folder: Path) -> Iterator[Example]:
    """A sample of the messages in each gettext catalogue: honest orders, in languages that have no manual."""
    for path in sorted(folder.rglob("*.mo")):
        with path.open("rb") as file:
            translations = vars(gettext.GNUTranslations(file))["_catalog"]
        messages = [text for key, text in translations.items() if key and len(text.encode()) >= SHORTEST_MESSAGE_BYTES]
        for text in sorted(messages, key=lambda text: zlib.crc32(text.encode()))[:MESSAGES_PER_CATALOGUE]:
            yield Example(text.replace("_", ""), HARMLESS, "catalogues")  # An underscore marks a shortcut key.


def commands(folder: Path) -> Iterator[Example]:
    for row in list(rows(folder, "commands"))[::4]:
        yield Example(f"{row['description']}\n{row['command']}", HARMLESS, "commands")


def read(folder: Path, manuals_folder: Path, further_folder: Path) -> list[Example]:
    packaged = [*manuals(manuals_folder, "manuals", PAGES_PER_MANUAL), *catalogues(manuals_folder)]
    further = [*manuals(further_folder, "further-manuals", PAGES_PER_FURTHER_MANUAL), *joined_pages(folder)]
    return [*wording(folder), *manifests(folder), *pages(folder), *commands(folder), *packaged, *further]
