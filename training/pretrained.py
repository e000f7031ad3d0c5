"""Fetches the pretrained encoder and cuts its vocabulary and weights down to size."""

from __future__ import annotations

import json
import math
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from encoding import run_encoder

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
SPECIAL_PIECES = ("<pad>", "<s>", "</s>", "<unk>")
VOCABULARY_SIZE = 40_000
Tensors = dict[str, NDArray[np.generic]]


def choose_pieces(work: Path, texts: list[str]) -> dict[str, int]:
    """The likeliest folded pieces, in our texts and in the encoder's own, each with its pretrained row."""
    path = hf_hub_download(MODEL, "tokenizer.json", revision=REVISION)
    pieces = json.loads(Path(path).read_text())["model"]["vocab"]
    tokenizer = Tokenizer.from_file(path)
    tokenizer.no_padding()
    counts = Counter(row for encoded in tokenizer.encode_batch([text.lower() for text in texts]) for row in encoded.ids)
    total = counts.total()
    folded = run_encoder(work, [piece.removeprefix("▁") for piece, _ in pieces])
    candidates = defaultdict(list)
    for row, (piece, log_prior) in enumerate(pieces):
        if log_prior < 0 and folded[row] and " " not in folded[row]:
            space = " " if piece.startswith("▁") else ""
            candidates[space + folded[row]].append((counts[row] / total + math.exp(log_prior), row))
    # A missing single character can be spelt no other way.
    weight = {piece: sum(p for p, _ in found) * (8 if len(piece) == 1 else 1) for piece, found in candidates.items()}
    chosen = sorted(weight, key=lambda piece: -weight[piece])[: VOCABULARY_SIZE - len(SPECIAL_PIECES)]
    return {piece: tokenizer.token_to_id(piece) for piece in SPECIAL_PIECES} | {
        piece: max(candidates[piece])[1] for piece in chosen
    }


def trie(pieces: list[str]) -> Tensors:
    """The hash table of edges that package token reads."""
    spelt = {piece.encode(): number for number, piece in enumerate(pieces) if piece not in SPECIAL_PIECES}
    slots = len({piece[:end] for piece in spelt for end in range(1, len(piece) + 1)}) * 3 // 2
    edges, ends = [0] * slots, [0] * slots
    for piece, number in spelt.items():
        node = 0
        for byte in piece:
            key = (node + 1) << 8 | byte
            slot = (key * 0x9E3779B1 & 0xFFFFFFFF) * slots >> 32
            while edges[slot] not in (0, key):
                slot = (slot + 1) % slots
            edges[slot], node = key, slot + 1
        ends[node - 1] = number
    return {"vocabulary.edges": np.array(edges, np.uint32), "vocabulary.pieces": np.array(ends, np.uint16)}


def four_bit(rows: NDArray[np.float32]) -> Tensors:
    """Sixteen even levels per row, two values to a byte."""
    scales = rows.std(axis=1, keepdims=True) * 0.36
    levels = np.clip(np.round(rows / scales + 7.5), 0, 15).astype(np.uint8)
    return {"words.levels": levels[:, 0::2] | levels[:, 1::2] << 4, "words.scales": scales[:, 0]}


def eight_bit(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Values and a scale for each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / 127
    return np.round(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)


def prepare(work: Path, texts: list[str]) -> None:
    """Writes the vocabulary, the word vectors as they ship, and the layers that training starts from."""
    rows = choose_pieces(work, texts)
    save_file(trie(list(rows)), work / "vocabulary.safetensors")
    weights = load_file(hf_hub_download(MODEL, "model.safetensors", revision=REVISION))
    words = weights["embeddings.word_embeddings.weight"][list(rows.values())]
    centre = words.mean(axis=0)
    save_file(four_bit(words - centre), work / "words.safetensors")
    layers = {name: value for name, value in weights.items() if name.startswith(("encoder.", "embeddings.LayerNorm"))}
    for name in [name for name, value in layers.items() if value.ndim == 2]:
        layers[name], layers[name + ".scales"] = eight_bit(layers[name])
    positions = weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
    save_file(layers | {"positions": positions[:128] + centre}, work / "layers.safetensors")
