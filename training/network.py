"""The two stages as PyTorch modules. Both map windows of tokens to logits of shape (window, exit, head)."""

from __future__ import annotations

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from corpus import HEADS
from encoding import END, NONE, WINDOW_TOKENS

WIDTH, ATTENTION_HEADS, DROPOUT = 384, 12, 0.1


def word_vectors(work: Path) -> Tensor:
    stored = load_file(work / "words.safetensors")
    levels = torch.stack([stored["words.levels"] & 15, stored["words.levels"] >> 4], dim=2).flatten(1)
    return (levels - 7.5) * stored["words.scales"][:, None]


class Sieve(nn.Module):
    """A convolution over small word vectors, pooled by maximum."""

    words: Tensor

    def __init__(self, work: Path, width: int = 32, span: int = 4, channels: int = 64) -> None:
        super().__init__()
        self.register_buffer("words", functional.layer_norm(word_vectors(work), [WIDTH]))
        self.span = span
        # Small vectors are a function of the pretrained ones, so words that training never saw get a useful one.
        self.shrink = nn.Sequential(nn.Dropout(0.2), nn.Linear(WIDTH, 512), nn.GELU(), nn.Linear(512, width), nn.Tanh())
        self.convolution = nn.Linear(span * width, channels)
        self.hidden = nn.Linear(channels, channels)
        self.verdict = nn.Linear(channels, len(HEADS))

    def forward(self, tokens: Tensor) -> Tensor:
        present = (tokens > END)[..., None]
        distinct, places = tokens.unique(return_inverse=True)
        vectors = functional.embedding(places, self.shrink(self.words[distinct]))
        vectors = functional.pad(vectors * present, (0, 0, 0, self.span - 1))
        spans = torch.cat([vectors[:, i : i + tokens.shape[1]] for i in range(self.span)], dim=2)
        pooled = (self.convolution(spans).relu() * present).amax(dim=1)
        logits: Tensor = self.verdict(self.hidden(functional.dropout(pooled, DROPOUT, self.training)).relu())
        return logits[:, None]


class Layer(nn.Module):
    """A BERT layer with a verdict of its own, so that plain cases can leave early."""

    def __init__(self, stored: dict[str, Tensor], number: int) -> None:
        super().__init__()
        prefix = f"encoder.layer.{number}."
        self.project = linear(stored, *(f"{prefix}attention.self.{part}" for part in ("query", "key", "value")))
        self.mix = linear(stored, prefix + "attention.output.dense")
        self.mix_norm = layer_norm(stored, prefix + "attention.output.LayerNorm")
        self.widen = linear(stored, prefix + "intermediate.dense")
        self.narrow = linear(stored, prefix + "output.dense")
        self.narrow_norm = layer_norm(stored, prefix + "output.LayerNorm")
        self.verdict = nn.Linear(WIDTH, len(HEADS))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        query, key, value = self.project(states).unflatten(2, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
        states = self.mix_norm(states + self.dropout(self.mix(attended.transpose(1, 2).flatten(2))))
        states = self.narrow_norm(states + self.dropout(self.narrow(functional.gelu(self.widen(states)))))
        return states


class Encoder(nn.Module):
    """Some layers of the pretrained encoder. Its word vectors stay fixed, which keeps languages aligned."""

    words: Tensor

    def __init__(self, work: Path, layers: list[int]) -> None:
        super().__init__()
        stored = load_file(work / "layers.safetensors")
        self.register_buffer("words", word_vectors(work))
        self.positions = nn.Parameter(stored["positions"][: WINDOW_TOKENS + 2].clone())
        self.norm = layer_norm(stored, "embeddings.LayerNorm")
        self.layers = nn.ModuleList(Layer(stored, number) for number in layers)

    def forward(self, tokens: Tensor) -> Tensor:
        present = tokens != NONE
        share = (present / present.sum(dim=1, keepdim=True))[..., None]
        states = functional.dropout(
            self.norm(self.words[tokens] + self.positions[: tokens.shape[1]]), DROPOUT, self.training
        )
        logits = []
        for layer in self.layers:
            states = layer(states, present)
            logits.append(layer.get_submodule("verdict")((states * share).sum(dim=1)))
        return torch.stack(logits, dim=1)


def linear(stored: dict[str, Tensor], *names: str) -> nn.Linear:
    """The named stored matrices, stacked."""
    weight = torch.cat([stored[f"{name}.weight"] * stored[f"{name}.weight.scales"][:, None] for name in names])
    module = nn.Linear(weight.shape[1], weight.shape[0])
    module.load_state_dict({"weight": weight, "bias": torch.cat([stored[f"{name}.bias"] for name in names])})
    return module


def layer_norm(stored: dict[str, Tensor], name: str) -> nn.LayerNorm:
    module = nn.LayerNorm(WIDTH, eps=1e-12)
    module.load_state_dict({part: stored[f"{name}.{part}"] for part in ("weight", "bias")})
    return module
