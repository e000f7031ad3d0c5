"""The two stages as PyTorch modules. Both map windows of tokens to logits of shape (window, exit, head)."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from corpus import HEADS
from encoding import END, NONE, WINDOW_TOKENS

LAYERS, WIDTH, ATTENTION_HEADS, DROPOUT = 6, 384, 12, 0.1
VERDICT_RATE, RATE_DECAY = 5, 0.8
# Half-precision kernels are compiled for each shape, so rows are padded to a multiple of this.
ROW_MULTIPLE = 64
DEVICE = "cuda" if torch.cuda.device_count() else "cpu"


def half_precision() -> torch.autocast:
    """Multiplies in bfloat16 where the processor has it, which is several times faster."""
    native = DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE, torch.bfloat16, enabled=native)


def pad_rows(rows: Tensor) -> Tensor:
    return functional.pad(rows, (0, 0, 0, -len(rows) % ROW_MULTIPLE))


def word_vectors(work: Path) -> Tensor:
    stored = load_file(work / "words.safetensors")
    return stored["words.codebook"][stored["words.codes"].long()].flatten(1) * stored["words.scales"][:, None]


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
            nn.Linear(WIDTH, 256), nn.GELU(), nn.Dropout(DROPOUT), nn.Linear(256, width), nn.Tanh()
        )
        self.convolution = nn.Linear(span * width, channels)
        self.hidden = nn.Linear(channels, channels)
        self.verdict = nn.Linear(channels, len(HEADS))

    def train(self, mode: bool = True) -> Sieve:
        """Between steps of training, every small vector is worked out once."""
        super().train(mode)
        self.table = None if mode else self.shrink(self.words).detach()
        return self

    def rates(self, rate: float) -> list[dict[str, Any]]:
        return [{"params": self.parameters(), "lr": rate}]

    def small_vectors(self, tokens: Tensor) -> Tensor:
        if self.table is not None:
            return self.table[tokens]
        distinct, places = tokens.unique(return_inverse=True)
        return functional.embedding(places, self.shrink(pad_rows(self.words[distinct])))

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
        """States has a row for each present token, and a few spare ones: padding each window would double the work."""
        places = present.flatten().nonzero()[:, 0]
        projected = self.project(states)[: len(places)].float()
        padded = projected.new_zeros(present.numel(), 3 * WIDTH).index_copy_(0, places, projected)
        query, key, value = padded.view(*present.shape, 3, ATTENTION_HEADS, -1).permute(2, 0, 3, 1, 4)
        with torch.autocast(DEVICE, enabled=False):  # On a processor, attention is faster in full precision.
            attended = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
        attended = attended.transpose(1, 2).reshape(-1, WIDTH).index_select(0, places)
        states = self.mix_norm(states + self.mix(pad_rows(attended)))
        states = self.narrow_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return states


class Encoder(nn.Module):
    """The pretrained encoder. Its word vectors stay fixed, which keeps languages aligned."""

    words: Tensor

    def __init__(self, work: Path) -> None:
        super().__init__()
        stored = load_file(work / "layers.safetensors")
        self.register_buffer("words", word_vectors(work))
        self.positions = nn.Parameter(stored["positions"][: WINDOW_TOKENS + 2].clone())
        self.norm = layer_norm(stored, "embeddings.LayerNorm")
        self.layers = nn.ModuleList(Layer(stored, number) for number in range(LAYERS))

    def rates(self, rate: float) -> list[dict[str, Any]]:
        """The optimiser's groups. Lower layers change less, and the verdicts, which start from nothing, most."""

        def factor(name: str) -> float:
            layer = int(name.split(".")[1]) if name.startswith("layers.") else -1
            return VERDICT_RATE if ".verdict." in name else RATE_DECAY ** (LAYERS - 1 - layer)

        return [{"params": [weights], "lr": rate * factor(name)} for name, weights in self.named_parameters()]

    def forward(self, tokens: Tensor) -> Tensor:
        present = tokens != NONE
        windows, places = present.nonzero(as_tuple=True)
        means = functional.normalize(functional.one_hot(windows, len(tokens)).T.float(), p=1)
        states = self.norm(self.words[tokens[present]] + functional.embedding(places, self.positions))
        states = pad_rows(functional.dropout(states, DROPOUT, self.training))
        logits = []
        for layer in self.layers:
            states = layer(states, present)
            with torch.autocast(DEVICE, enabled=False):
                logits.append(means @ layer.get_submodule("verdict")(states[: len(places)]))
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
