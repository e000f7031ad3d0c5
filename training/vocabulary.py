"""Chooses which of the pretrained encoder's pieces of words to keep, and stores them for package token."""

from __future__ import annotations

import json
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from encoding import run_encoder

# In the order of package token.
SPECIAL_PIECES = ("<pad>", "<s>", "</s>", "<unk>")
SPACE = "▁"
# As many as fit in 25 MB.
PIECES = 62_000
# Cyrillic, Arabic, Devanagari, Bengali, Japanese, Chinese and Korean: with Latin, the scripts that have examples.
TRAINED_SCRIPTS = re.compile(r"[\u0400-\u04ff\u0600-\u06ff\u0900-\u09ff\u3000-\u9fff\uac00-\ud7af]")
# A piece's cost is its negative log probability in these units, in one byte.
COST_UNIT, HIGHEST_COST = 0.125, 255


@dataclass(frozen=True)
class Piece:
    """A folded spelling, the row of the pretrained vector that it is read as, and its probability there."""

    spelling: str
    row: int
    probability: float


def prior_weight(piece: str, folded: str) -> float:
    """Corrects the tokenizer's probabilities, which are for 100 languages in both cases, towards our text."""
    script = 1 if folded.isascii() else 3 if TRAINED_SCRIPTS.search(folded) else 0.3
    return script * (1 if piece == piece.lower() else 0.1)


def choose(work: Path, tokenizer: Tokenizer, texts: list[str]) -> list[Piece]:
    """The pieces that matter most, by the texts and by the tokenizer. Of those that fold alike, the commonest stays."""
    counts = Counter(row for encoded in tokenizer.encode_batch([text.lower() for text in texts]) for row in encoded.ids)
    total, known = counts.total(), json.loads(tokenizer.to_str())["model"]["vocab"]
    alike, probabilities = defaultdict(list), defaultdict[str, float](float)
    folded_pieces = run_encoder(work, [piece.removeprefix(SPACE) for piece, _ in known])
    for row, ((piece, log_probability), folded) in enumerate(zip(known, folded_pieces, strict=True)):
        if log_probability < 0 and (folded or piece == SPACE) and " " not in folded:
            spelling, probability = " " * piece.startswith(SPACE) + folded, math.exp(log_probability)
            alike[spelling].append((2 * counts[row] / total + probability * prior_weight(piece, folded), row))
            probabilities[spelling] += probability

    def worth(spelling: str) -> float:
        """A missing single character can be spelt no other way."""
        return sum(weight for weight, _ in alike[spelling]) * (8 if len(spelling) == 1 else 1)

    kept = sorted(alike, key=worth, reverse=True)[: PIECES - len(SPECIAL_PIECES)]
    specials = [Piece("", tokenizer.token_to_id(piece), 0) for piece in SPECIAL_PIECES]
    return specials + [Piece(spelling, max(alike[spelling])[1], probabilities[spelling]) for spelling in kept]


def tensors(pieces: list[Piece]) -> dict[str, NDArray[np.generic]]:
    """The pieces' costs, and their trie as a hash table of edges."""
    spelt = {piece.spelling.encode(): number for number, piece in enumerate(pieces) if piece.spelling}
    slots = len({spelling[:end] for spelling in spelt for end in range(1, len(spelling) + 1)}) * 3 // 2
    edges, ends = [0] * slots, [0] * slots
    for spelling, number in spelt.items():
        node = 0
        for byte in spelling:
            key = (node + 1) << 8 | byte
            slot = (key * 0x9E3779B1 & 0xFFFFFFFF) * slots >> 32
            while edges[slot] not in (0, key):
                slot = (slot + 1) % slots
            edges[slot], node = key, slot + 1
        ends[node - 1] = number
    costs = [round(-math.log(piece.probability) / COST_UNIT) if piece.spelling else HIGHEST_COST for piece in pieces]
    return {
        "vocabulary.edges": np.array(edges, np.uint32),
        "vocabulary.pieces": np.array(ends, np.uint16),
        "vocabulary.costs": np.minimum(costs, HIGHEST_COST).astype(np.uint8),
    }
