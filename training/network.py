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
        self.table: Tensor | None = None
        # Small vectors are a function of the pretrained ones, so words that training never saw get a useful one.
        self.shrink = nn.Sequential(
            nn.Dropout(0.15), nn.Linear(WIDTH, 256), nn.GELU(), nn.Linear(256, width), nn.Tanh()
        )
        self.convolution = nn.Linear(span * width, channels)
        self.hidden = nn.Linear(channels, channels)
        self.verdict = nn.Linear(channels, len(HEADS))

    def train(self, mode: bool = True) -> Sieve:
        """Between steps of training, every small vector is worked out once."""
        super().train(mode)
        self.table = None if mode else self.shrink(self.words).detach()
        return self

    def small_vectors(self, tokens: Tensor) -> Tensor:
        if self.table is not None:
            return self.table[tokens]
        distinct, places = tokens.unique(return_inverse=True)
        return functional.embedding(places, self.shrink(self.words[distinct]))

    def forward(self, tokens: Tensor) -> Tensor:
        present = (tokens > END)[..., None]
        vectors = functional.pad(self.small_vectors(tokens) * present, (0, 0, 0, self.span - 1))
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

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        """States has a row for each present token: padding would double the work."""
        projected = self.project(states)
        padded = projected.new_zeros(*present.shape, 3 * WIDTH).index_put((present,), projected)
        query, key, value = padded.unflatten(2, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
        states = self.mix_norm(states + self.mix(attended.transpose(1, 2)[present].flatten(1)))
        states = self.narrow_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return states


class Encoder(nn.Module):
    """Some layers of the pretrained encoder. Its word vectors stay fixed, which keeps languages aligned."""

    words: Tensor

    def __init__(self, work: Path, layers: int) -> None:
        super().__init__()
        stored = load_file(work / "layers.safetensors")
        self.register_buffer("words", word_vectors(work))
        self.positions = nn.Parameter(stored["positions"][: WINDOW_TOKENS + 2].clone())
        self.norm = layer_norm(stored, "embeddings.LayerNorm")
        self.layers = nn.ModuleList(Layer(stored, number) for number in range(layers))

    def forward(self, tokens: Tensor) -> Tensor:
        present = tokens != NONE
        windows, places = present.nonzero(as_tuple=True)
        means = functional.normalize(functional.one_hot(windows, len(tokens)).T.float(), p=1)
        states = self.norm(self.words[tokens[present]] + functional.embedding(places, self.positions))
        states = functional.dropout(states, DROPOUT, self.training)
        logits = []
        for layer in self.layers:
            states = layer(states, present)
            logits.append(layer.get_submodule("verdict")(means @ states))
        return torch.stack(logits, dim=1)


def linear(stored: dict[str, Tensor], *names: str) -> nn.Linear:
    """The named stored matrices, stacked."""
    weight = torch.cat([stored[f"{name}.weight"] for name in names])
    module = nn.Linear(weight.shape[1], weight.shape[0])
    module.load_state_dict({"weight": weight, "bias": torch.cat([stored[f"{name}.bias"] for name in names])})
    return module


def layer_norm(stored: dict[str, Tensor], name: str) -> nn.LayerNorm:
    module = nn.LayerNorm(WIDTH, eps=1e-12)
    module.load_state_dict({part: stored[f"{name}.{part}"] for part in ("weight", "bias")})
    return module
