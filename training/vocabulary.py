"""Chooses the detector's pieces of words, and gives each a vector that the English encoder understands.

The encoder keeps its own pieces. A piece of another language gets a blend of the English pieces that lie nearest
to it in a multilingual model, which are mostly its translations.
"""

from __future__ import annotations

import json
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from torch.nn import functional

from encoding import run_encoder

SPECIAL_PIECES = ("[PAD]", "[CLS]", "[SEP]", "[UNK]")
ENGLISH_PIECES, ALL_PIECES = 22_000, 44_000
BLENDED, BLEND_SHARPNESS = 8, 20
Vectors: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True)
class Published:
    """A model on the Hugging Face hub."""

    name: str
    revision: str

    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(hf_hub_download(self.name, "tokenizer.json", revision=self.revision))
        tokenizer.no_padding()
        return tokenizer

    def weights(self) -> dict[str, Vectors]:
        return dict(load_file(hf_hub_download(self.name, "model.safetensors", revision=self.revision)))

    def word_vectors(self) -> Vectors:
        return self.weights()["embeddings.word_embeddings.weight"]


MULTILINGUAL = Published(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)


def frequencies(tokenizer: Tokenizer, texts: list[str]) -> defaultdict[int, float]:
    counts = Counter(row for encoded in tokenizer.encode_batch([text.lower() for text in texts]) for row in encoded.ids)
    total = counts.total()
    return defaultdict(float, {row: count / total for row, count in counts.items()})


def ranked(work: Path, pieces: list[tuple[str, int, float]]) -> dict[str, int]:
    """Folds each (spelling, row, frequency), and returns the folded spellings with their rows, commonest first."""
    candidates = defaultdict(list)
    folded_spellings = run_encoder(work, [spelling.lstrip() for spelling, _, _ in pieces])
    for (spelling, row, frequency), folded in zip(pieces, folded_spellings, strict=True):
        if folded and " " not in folded:
            candidates[" " * spelling.startswith(" ") + folded].append((frequency, row))
    # A missing single character can be spelt no other way.
    weight = {piece: sum(p for p, _ in found) * (8 if len(piece) == 1 else 1) for piece, found in candidates.items()}
    return {piece: max(candidates[piece])[1] for piece in sorted(weight, key=lambda piece: -weight[piece])}


def english_pieces(work: Path, tokenizer: Tokenizer, texts: list[str]) -> dict[str, int]:
    """A word's first piece starts with a space. The encoder lists its commoner pieces earlier."""
    found = frequencies(tokenizer, texts)
    pieces = [
        (piece.removeprefix("##") if piece.startswith("##") else " " + piece, row, found[row] + 0.02 / row)
        for piece, row in sorted(tokenizer.get_vocab().items())
        if piece.isascii() and not (piece.startswith("[") and len(piece) > 1)
    ]
    return ranked(work, pieces)


def multilingual_pieces(work: Path, texts: list[str]) -> dict[str, int]:
    tokenizer = MULTILINGUAL.tokenizer()
    found = frequencies(tokenizer, texts)
    pieces = [
        (piece.replace("▁", " "), row, found[row] + math.exp(log_prior))
        for row, (piece, log_prior) in enumerate(json.loads(tokenizer.to_str())["model"]["vocab"])
        if log_prior < 0
    ]
    return ranked(work, pieces)


def blend(wanted: Vectors, anchors: Vectors, targets: Vectors) -> Vectors:
    """For each wanted vector, a blend of the targets of the anchors nearest to it, as far out as a usual target."""
    centre, target_centre = anchors.mean(axis=0), targets.mean(axis=0)
    directions = functional.normalize(torch.from_numpy(anchors - centre))
    offsets, blends = torch.from_numpy(targets - target_centre), []
    for rows in functional.normalize(torch.from_numpy(wanted - centre)).split(2048):
        likeness, nearest = (rows @ directions.T).topk(BLENDED)
        blends.append((offsets[nearest] * (likeness * BLEND_SHARPNESS).softmax(dim=1)[..., None]).sum(dim=1))
    blended: Vectors = (functional.normalize(torch.cat(blends)) * offsets.norm(dim=1).median()).numpy() + target_centre
    return blended


def choose(work: Path, encoder: Published, texts: list[str]) -> tuple[dict[str, int], Vectors]:
    """Returns the number of the piece that each spelling stands for, and the pieces' vectors."""
    tokenizer, vectors, their_vectors = encoder.tokenizer(), encoder.word_vectors(), MULTILINGUAL.word_vectors()
    english, multilingual = english_pieces(work, tokenizer, texts), multilingual_pieces(work, texts)
    own = list(english)[:ENGLISH_PIECES]
    rows = [tokenizer.token_to_id(piece) for piece in SPECIAL_PIECES] + [english[piece] for piece in own]
    numbers = {piece: number for number, piece in enumerate(own, len(SPECIAL_PIECES))}
    # A word keeps its piece after a quotation mark or a hyphen, or where its space is missing.
    numbers = {piece.lstrip(): number for piece, number in numbers.items()} | numbers
    numbers |= {
        piece[1:]: numbers[piece] for piece in own if len(piece) == 2 and not piece[1].isalnum() and piece[0] == " "
    }

    # The encoder reads digits and punctuation better in its own pieces.
    foreign = [piece for piece in multilingual if piece not in numbers and not re.search(r"[!-@[-`{-~]", piece)]
    foreign = foreign[: ALL_PIECES - len(rows)]
    shared = [piece for piece in own if piece in multilingual]
    blended = blend(
        their_vectors[[multilingual[piece] for piece in foreign]],
        their_vectors[[multilingual[piece] for piece in shared]],
        vectors[[english[piece] for piece in shared]],
    )
    numbers |= {piece: number for number, piece in enumerate(foreign, len(rows))}
    return numbers, np.concatenate([vectors[rows], blended])
