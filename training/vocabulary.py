"""Chooses the detector's pieces of words, and gives each a vector that the English encoder understands.

The encoder keeps its own pieces. A piece of another language gets a blend of the English pieces that lie nearest
to it in a multilingual model, which are mostly its translations. A rarer piece gets no vector: it is read as the
piece that is nearest to it in meaning, which takes a seventh of the room.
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
from network import Layer, half_precision, layer_norm, pad_rows

SPECIAL_PIECES = ("[PAD]", "[CLS]", "[SEP]", "[UNK]")
ENGLISH_PIECES, ALL_PIECES, RARE_PIECES = 20_000, 35_000, 75_000
# A rare piece that is less like any other than this is spelt out instead.
LEAST_LIKENESS = 0.45
MULTILINGUAL_LAYERS = 12
# Latin, Cyrillic, Arabic, Devanagari, Bengali, Japanese, Chinese and Korean: the scripts that have training text.
TRAINED_SCRIPTS = re.compile(r" ?[a-z\u0400-\u04ff\u0600-\u06ff\u0900-\u09ff\u3040-\u9fff\uac00-\ud7af]+")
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


@torch.no_grad()
def meanings(rows: list[int]) -> torch.Tensor:
    """A direction for each multilingual piece: its vector, and what the model makes of it as a whole text.

    The model was trained to align only the second across languages.
    """
    stored = {name: torch.from_numpy(value) for name, value in MULTILINGUAL.weights().items()}
    words, norm = stored["embeddings.word_embeddings.weight"], layer_norm(stored, "embeddings.LayerNorm")
    positions = (
        stored["embeddings.position_embeddings.weight"][:3] + stored["embeddings.token_type_embeddings.weight"][0]
    )
    layers = [Layer(stored, number) for number in range(MULTILINGUAL_LAYERS)]
    begin, end = map(MULTILINGUAL.tokenizer().token_to_id, ("<s>", "</s>"))
    read = []
    with half_precision():
        for tokens in torch.tensor([[begin, row, end] for row in rows]).split(256):
            states = pad_rows(norm(words[tokens] + positions).flatten(0, 1))
            for layer in layers:
                states = layer(states, torch.ones_like(tokens, dtype=torch.bool))
            read.append(states[: tokens.numel()].unflatten(0, tokens.shape).mean(dim=1))
    parts = [functional.normalize(part - part.mean(dim=0)) for part in (words[rows], torch.cat(read))]
    return functional.normalize(torch.cat(parts, dim=1))


def nearest(wanted: torch.Tensor, anchors: torch.Tensor, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """For each wanted direction, the likeness and the places of the nearest anchors."""
    with half_precision():
        found = [(rows @ anchors.T).float().topk(count) for rows in wanted.split(2048)]
    return torch.cat([best.values for best in found]), torch.cat([best.indices for best in found])


def blend(wanted: torch.Tensor, anchors: torch.Tensor, targets: Vectors) -> Vectors:
    """For each wanted direction, a blend of the targets of the anchors nearest to it, as far out as a usual target."""
    centre = targets.mean(axis=0)
    offsets = torch.from_numpy(targets - centre)
    likeness, places = nearest(wanted, anchors, BLENDED)
    blends = (offsets[places] * (likeness * BLEND_SHARPNESS).softmax(dim=1)[..., None]).sum(dim=1)
    blended: Vectors = (functional.normalize(blends) * offsets.norm(dim=1).median()).numpy() + centre
    return blended


def choose(work: Path, encoder: Published, texts: list[str]) -> tuple[dict[str, int], Vectors]:
    """Returns the number of the piece that each spelling stands for, and the pieces' vectors."""
    tokenizer, vectors = encoder.tokenizer(), encoder.weights()["embeddings.word_embeddings.weight"]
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
    common, rare = foreign[: ALL_PIECES - len(rows)], foreign[ALL_PIECES - len(rows) :]
    rare = [piece for piece in rare if TRAINED_SCRIPTS.fullmatch(piece)][:RARE_PIECES]
    shared = [piece for piece in own if piece in multilingual]
    directions = meanings([multilingual[piece] for piece in shared + common + rare])
    of_shared, of_common, of_rare = directions.split([len(shared), len(common), len(rare)])
    blended = blend(of_common, of_shared, vectors[[english[piece] for piece in shared]])
    numbers |= {piece: number for number, piece in enumerate(common, len(rows))}

    known = shared + common
    likeness, places = nearest(of_rare, directions[: len(known)], 1)
    for piece, like, place in zip(rare, likeness[:, 0].tolist(), places[:, 0].tolist(), strict=True):
        if like >= LEAST_LIKENESS:
            numbers[piece] = numbers[known[place]]
    return numbers, np.concatenate([vectors[rows], blended])


def spellings(word: str) -> list[str]:
    """The ways in which a glossary's word can stand in a text."""
    if word.startswith("-"):
        return [word[1:]]
    if re.match(r"[\u3040-\u9fff\uac00-\ud7af]", word):  # These scripts run words together.
        return [" " + word, word]
    if re.match(r"[\u0600-\u06ff]", word):  # Arabic joins "the", "and" and "to the" to the next word.
        return [" " + prefix + word for prefix in ("", *(("ال", "و", "وال", "لل") if len(word) > 3 else ()))]
    return [" " + word]


def with_glossary(work: Path, encoder: Published, numbers: dict[str, int], glossary: list[str]) -> dict[str, int]:
    """Reads each word of a line "english: word word" as its English one, unless it is an English word too.

    The multilingual model knows few stems and particles, and little Bengali.
    """
    english = encoder.tokenizer().get_vocab()
    glossed: dict[str, int] = {}
    entries = [line.split(": ") for line in glossary]
    for (meaning, _), words in zip(entries, run_encoder(work, [words for _, words in entries]), strict=True):
        for word in words.split():
            if not (word.isascii() and word in english):
                glossed |= dict.fromkeys(spellings(word), numbers[" " + meaning])
    return numbers | glossed
