"""Fetches the pretrained encoder and cuts its vocabulary and weights down to size."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

import vocabulary

ENCODER = vocabulary.Published("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
Tensors = dict[str, NDArray[np.generic]]


def trie(numbers: dict[str, int]) -> Tensors:
    """The hash table of edges that package token reads."""
    spelt = {piece.encode(): number for piece, number in numbers.items()}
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


def prepare(work: Path, texts: list[str]) -> dict[str, int]:
    """Writes the word vectors as they ship and the layers that training starts from, and numbers the spellings."""
    numbers, words = vocabulary.choose(work, ENCODER, texts)
    centre = words.mean(axis=0)
    save_file(four_bit(words - centre), work / "words.safetensors")
    weights = ENCODER.weights()
    layers = {name: value for name, value in weights.items() if name.startswith(("encoder.", "embeddings.LayerNorm"))}
    positions = weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
    save_file(layers | {"positions": positions[:128] + centre}, work / "layers.safetensors")
    return numbers


def write_vocabulary(work: Path, numbers: dict[str, int]) -> None:
    save_file(trie(numbers), work / "vocabulary.safetensors")
