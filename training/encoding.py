"""Turns text into tokens with the detector's own Go code."""

from __future__ import annotations

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus import Example

# These agree with package token.
NONE, BEGIN, END = 0, 1, 2
WINDOW_TOKENS = 64


def build_encoder(work: Path) -> None:
    subprocess.run(["go", "build", "-o", work.resolve() / "encode", "./encode"], cwd=Path(__file__).parent, check=True)


def run_encoder(work: Path, texts: list[str], *arguments: Path) -> list[Any]:
    lines = "\n".join(map(json.dumps, texts)).encode()
    output = subprocess.run([work / "encode", *arguments], input=lines, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


@dataclass
class Windows:
    """Every window of every example, in order, and the examples' fields as arrays."""

    tokens: NDArray[np.int32]
    owner: NDArray[np.int64]
    labels: NDArray[np.int8]
    source: NDArray[np.str_]
    kind: NDArray[np.str_]
    document: NDArray[np.str_]
    held_out: NDArray[np.bool_]

    def varied(self) -> NDArray[np.bool_]:
        return np.char.startswith(self.kind, "varied")


def encode(work: Path, examples: list[Example]) -> Windows:
    encoded = run_encoder(work, [example.text for example in examples], work / "vocabulary.safetensors")
    owner = np.repeat(np.arange(len(examples)), [len(windows) for windows in encoded])
    tokens = np.full((len(owner), WINDOW_TOKENS + 2), NONE, np.int32)
    for row, window in zip(tokens, (window for windows in encoded for window in windows), strict=True):
        row[: len(window) + 2] = [BEGIN, *window, END]
    fields = ("labels", "source", "kind", "document", "held_out")
    return Windows(tokens, owner, *(np.array([getattr(example, field) for example in examples]) for field in fields))
