"""Fetches the pretrained encoder and cuts its vocabulary and word vectors down to size."""

from __future__ import annotations

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file as save_arrays
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor

import vocabulary

NAME, REVISION = "ibm-granite/granite-embedding-107m-multilingual", "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
# Its positions are numbered from here.
FIRST_POSITION = 2
# These agree with package model: one byte names one of the codebook's runs of three values.
CODES, CODE_WIDTH = 256, 3
CODEBOOK_ROUNDS, CODEBOOK_STRIDE = 30, 53


def nearest_codes(runs: Tensor, codebook: Tensor) -> Tensor:
    return torch.cat([torch.cdist(some, codebook).argmin(dim=1) for some in runs.split(4096)])


def quantize(words: Tensor) -> dict[str, Tensor]:
    """Product quantization with one codebook, found by k-means, and a scale for each word."""
    scales = words.std(dim=1)
    runs = (words / scales[:, None]).view(-1, CODE_WIDTH)
    sample = runs[::CODEBOOK_STRIDE]
    codebook = sample[:CODES]
    for _ in range(CODEBOOK_ROUNDS):
        codes = nearest_codes(sample, codebook)
        sizes = codes.bincount(minlength=CODES).clamp(min=1)
        codebook = torch.zeros_like(codebook).index_add(0, codes, sample) / sizes[:, None]
    codes = nearest_codes(runs, codebook).view(len(words), -1).to(torch.uint8)
    return {"words.codes": codes, "words.codebook": codebook, "words.scales": scales}


def prepare(work: Path, texts: list[str]) -> None:
    """Writes the vocabulary and the word vectors as they ship, and the layers that training starts from."""
    tokenizer = Tokenizer.from_file(hf_hub_download(NAME, "tokenizer.json", revision=REVISION))
    tokenizer.no_padding()
    pieces = vocabulary.choose(work, tokenizer, texts)
    save_arrays(vocabulary.tensors(pieces), work / "vocabulary.safetensors")

    stored = load_file(hf_hub_download(NAME, "model.safetensors", revision=REVISION))
    weights = {name: value.float() for name, value in stored.items()}
    words = weights["embeddings.word_embeddings.weight"][[piece.row for piece in pieces]]
    # What all words share moves to the positions, so that no code is spent on it.
    centre = words.mean(dim=0)
    save_file(quantize(words - centre), work / "words.safetensors")
    positions = weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
    layers = {name: value for name, value in weights.items() if name.startswith(("encoder.", "embeddings.LayerNorm"))}
    save_file(layers | {"positions": positions[FIRST_POSITION:] + centre}, work / "layers.safetensors")
