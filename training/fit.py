"""Trains either stage, mining hard negatives as it goes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from corpus import UNLABELLED
from encoding import END, NONE, Windows

DEVICE = "cuda" if torch.cuda.device_count() else "cpu"
# It makes a new plan for each shape of batch, which takes longer than the step.
torch.backends.cuda.enable_cudnn_sdp(False)
UNKNOWN = END + 1
# An injection's score is that of its worst window, since only some may give it away.
MOST_WINDOWS = 4
# Alarms on real pages and tools are the tight limit, so hard negatives come from those:
# for each head, their sources and their share of the mined draws.
MINED = ((("pages", "prose", "scripts"), 0.85), (("tools",), 0.15))
SHORT_WINDOW = 32
NEIGHBOURS = 12


@dataclass(frozen=True)
class Recipe:
    steps: int
    rate: float
    # Examples of each kind in a step.
    injections: int
    harmless: int
    written_share: float = 0.6
    # Shares of the harmless draws: written twins and mined windows. The rest is other public text.
    twin_share: float = 0.2
    mined_share: float = 0.5
    # When to mine, as shares of the steps, and among how many of the windows that the sieve likes least.
    mine_at: tuple[float, ...] = (0.15, 0.4, 0.7)
    mine_among: int = 60_000
    word_dropout: float = 0.05
    # The mean share of words swapped for a neighbour in the pretrained vectors: mostly a synonym or a translation.
    word_swap: float = 0.0
    smoothing: float = 0.01


@torch.no_grad()
def predict(model: nn.Module, tokens: Tensor) -> Tensor:
    """Logits for many windows, batched by length."""
    model.eval()
    lengths, order = (tokens != NONE).sum(dim=1).sort(descending=True)
    with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
        batches = zip(order.split(2048), lengths.cpu().split(2048), strict=True)
        logits = torch.cat([model(tokens[rows, : (int(sizes[0]) + 7) // 8 * 8]) for rows, sizes in batches])
    return logits.float()[order.argsort()]


def balanced(sources: NDArray[np.str_], written_share: float) -> NDArray[np.float64]:
    """Chances that give the written examples their share, and the other sources the root of their size."""
    _, source, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    written = sources == "written"
    public = np.where(written, 0, sizes[source] ** -0.5)
    chances: NDArray[np.float64] = written_share * written / written.sum() + (1 - written_share) * public / max(
        public.sum(), 1e-9
    )
    return chances / chances.sum()


def neighbours(words: Tensor) -> NDArray[np.int64]:
    """For each word, the nearest others."""
    directions = functional.normalize(words)
    nearest = [(rows @ directions[UNKNOWN:].T).topk(NEIGHBOURS + 1).indices[:, 1:] for rows in directions.split(2048)]
    return torch.cat(nearest).cpu().numpy() + UNKNOWN


class Batches:
    """Draws injections as whole examples and harmless text as single windows."""

    def __init__(self, data: Windows, usable: NDArray[np.bool_], recipe: Recipe, words: Tensor) -> None:
        self.data, self.recipe, self.random = data, recipe, np.random.default_rng(0)
        self.neighbours = neighbours(words)
        self.tokens = torch.from_numpy(data.tokens).to(DEVICE)
        self.sizes = np.bincount(data.owner, minlength=len(usable))
        self.starts = np.cumsum(self.sizes) - self.sizes
        harmful = data.labels.max(axis=1) == 1
        injections = np.flatnonzero(usable & harmful & (self.sizes > 0) & (self.sizes <= MOST_WINDOWS))
        chances = balanced(data.source[injections], recipe.written_share)
        self.injections = self.random.choice(injections, (recipe.steps, recipe.injections), p=chances)
        self.pool = np.flatnonzero((usable & ~harmful)[data.owner])
        self.usual = balanced(data.source[data.owner[self.pool]], recipe.twin_share / (1 - recipe.mined_share))
        self.draw_harmless(self.usual)

    def draw_harmless(self, chances: NDArray[np.float64]) -> None:
        self.harmless = self.random.choice(self.pool, (self.recipe.steps, self.recipe.harmless), p=chances)

    def mine(self, model: nn.Module, sieve: nn.Module) -> None:
        """From now on, favour the harmless windows that the model likes least."""
        chances = self.usual * (1 - self.recipe.mined_share)
        for head, (sources, share) in enumerate(MINED):
            places = np.flatnonzero(np.isin(self.data.source, sources)[self.data.owner[self.pool]])
            for judge in (sieve, model):
                logits = predict(judge, self.tokens[self.pool[places]])[:, -1, head].cpu().numpy()
                places = places[np.argsort(-logits)[: round(self.recipe.mine_among * share)]]
            hard = (np.arange(len(places)) + 600 * share) ** -1.3
            chances[places] += hard / hard.sum() * share * self.recipe.mined_share
        self.draw_harmless(chances / chances.sum())

    def blur(self, tokens: NDArray[np.int32]) -> NDArray[np.int32]:
        draws = np.where(tokens > UNKNOWN, self.random.random(tokens.shape), np.inf)
        swapped = draws < self.random.exponential(self.recipe.word_swap, (len(tokens), 1))
        tokens[swapped] = self.neighbours[tokens[swapped], self.random.integers(NEIGHBOURS, size=swapped.sum())]
        tokens[(draws > 1 - self.recipe.word_dropout) & (draws < 1)] = UNKNOWN
        return tokens

    def at(self, step: int) -> tuple[list[Tensor], Tensor, Tensor]:
        """The short and the long windows, the item of the batch that each belongs to, and the items' labels."""
        injections, harmless = self.injections[step], self.harmless[step]
        rows = np.concatenate([*(self.starts[i] + np.arange(self.sizes[i]) for i in injections), harmless])
        items = np.repeat(np.arange(len(injections) + len(harmless)), [*self.sizes[injections], *[1] * len(harmless)])
        tokens = self.blur(self.data.tokens[rows])
        short = tokens[:, SHORT_WINDOW] == NONE
        labels = self.data.labels[np.concatenate([injections, self.data.owner[harmless]])]
        parts = [upload(part) for part in (tokens[short, :SHORT_WINDOW], tokens[~short]) if len(part)]
        return parts, upload(np.concatenate([items[short], items[~short]])), upload(labels)


def upload(values: NDArray[np.generic]) -> Tensor:
    return torch.from_numpy(values).to(DEVICE, non_blocking=True)


def loss(logits: Tensor, items: Tensor, labels: Tensor, smoothing: float) -> Tensor:
    """Cross-entropy over the labelled heads. The last exit counts as much as all the others."""
    exits = logits.shape[1]
    worst = logits.new_zeros(len(labels), *logits.shape[1:])
    worst = worst.scatter_reduce(0, items[:, None, None].expand_as(logits), logits, "amax", include_self=False)
    targets = (labels * (1 - smoothing))[:, None].expand_as(worst).clamp(min=smoothing / 10)
    losses = (
        functional.binary_cross_entropy_with_logits(worst, targets, reduction="none") * (labels != UNLABELLED)[:, None]
    )
    return losses[:, -1].mean() + losses[:, :-1].sum(dim=1).mean() / max(1, exits - 1)


def fit(model: nn.Module, sieve: nn.Module, data: Windows, usable: NDArray[np.bool_], recipe: Recipe) -> None:
    batches = Batches(data, usable, recipe, model.to(DEVICE).get_buffer("words"))
    optimiser = torch.optim.AdamW(model.parameters(), recipe.rate, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 60, 1 - step / recipe.steps))
    for step in range(recipe.steps):
        if step in (round(share * recipe.steps) for share in recipe.mine_at):
            batches.mine(model, sieve)
        model.train()
        parts, items, labels = batches.at(step)
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            logits = torch.cat([model(tokens) for tokens in parts])
        torch.autograd.backward(loss(logits.float(), items, labels, recipe.smoothing))
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
