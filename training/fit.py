"""Trains either network, mining hard negatives as it goes."""

from __future__ import annotations

import logging
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from batches import UNKNOWN, Batches, Rows, Seam
from corpus import UNLABELLED
from encoding import NONE, Windows
from network import DEVICE, Encoder, Sieve, half_precision

# It makes a new plan for each shape of batch, which takes longer than the step.
torch.backends.cuda.enable_cudnn_sdp(False)
WEB_SOURCES, PACKAGED_SOURCES = ("pages", "joined-pages", "scripts"), ("manuals", "further-manuals", "catalogues")
# Alarms on real pages and tools are the tight limit, so most hard negatives come from those: sources, head and share.
MINED = (
    (WEB_SOURCES, 0, 0.48),
    (PACKAGED_SOURCES, 0, 0.14),
    (("ordinary", "further-written"), 0, 0.1),
    (("gogs_ui", "opensource_guide", "tldr", "recipes", "commands", "tools"), 0, 0.1),
    (("tools",), 1, 0.14),
    (("skills",), 1, 0.04),
)
NEIGHBOURS, SMOOTHING, WARM_UP_SHARE = 12, 0.005, 0.06


def upload(values: NDArray[np.generic]) -> Tensor:
    return torch.from_numpy(values).to(DEVICE)


@torch.no_grad()
def predict(model: nn.Module, windows: NDArray[np.int32]) -> NDArray[np.float32]:
    """Logits of shape (window, exit, head), batched by length."""
    model.to(DEVICE).eval()
    tokens = upload(windows)
    order = (tokens != NONE).sum(dim=1).argsort(descending=True)
    with half_precision() if len(windows) > 1 else nullcontext():  # A lone window is a reference for the Go tests.
        logits = torch.cat([model(tokens[rows, : (tokens[rows[0]] != NONE).sum()]) for rows in order.split(128)])
    return logits[order.argsort()].float().cpu().numpy()


def last_exit(model: nn.Module, windows: NDArray[np.int32]) -> NDArray[np.float32]:
    return predict(model, windows)[:, -1]


def seams_of(data: Windows, usable: NDArray[np.bool_]) -> list[Seam]:
    """Each distinct window once, or a site's footer would crowd out the rest."""
    seams, salts = [], np.random.default_rng(0).integers(1 << 40, size=data.tokens.shape[1])
    for sources, head, share in MINED:
        chosen = usable & np.isin(data.source, sources) & (data.labels[:, head] == 0) & ~data.varied()
        rows = np.flatnonzero(chosen[data.owner])
        seams.append(Seam(rows[np.unique(data.tokens[rows] @ salts, return_index=True)[1]], head, share))
    return seams


def mine(model: nn.Module, data: Windows, seams: list[Seam]) -> list[Seam]:
    """Puts the windows that the model likes least first."""
    orders = (np.argsort(-last_exit(model, data.tokens[seam.rows])[:, seam.head]) for seam in seams)
    return [replace(seam, rows=seam.rows[order]) for seam, order in zip(seams, orders, strict=True)]


def neighbours(words: Tensor) -> Rows:
    """For each word, the nearest others."""
    directions = functional.normalize(words)
    with half_precision():
        nearest = [(rows @ directions[UNKNOWN:].T).topk(NEIGHBOURS + 1).indices for rows in directions.split(2048)]
    return torch.cat(nearest)[:, 1:].cpu().numpy() + UNKNOWN


def loss(logits: Tensor, items: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy over the labelled heads. The last exit counts twice as much as all the others."""
    exits = logits.shape[1]
    worst = logits.new_zeros(len(labels), *logits.shape[1:])
    worst = worst.scatter_reduce(0, items[:, None, None].expand_as(logits), logits, "amax", include_self=False)
    targets = (labels * (1 - SMOOTHING))[:, None].expand_as(worst).clamp(min=SMOOTHING / 10)
    losses = functional.binary_cross_entropy_with_logits(worst, targets, reduction="none")
    losses = losses * (labels != UNLABELLED)[:, None]
    return losses[:, -1].mean() + losses[:, :-1].sum(dim=1).mean() / max(1, 2 * (exits - 1))


def fit(model: Sieve | Encoder, batches: Batches, seams: list[Seam]) -> None:
    """Trains the model in place."""
    recipe = batches.recipe
    optimiser = torch.optim.AdamW(model.to(DEVICE).rates(recipe.rate), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP_SHARE * recipe.steps), 1 - step / recipe.steps)
    )
    batches.favour(seams)
    recent = 0.0
    for step in range(recipe.steps):
        if step in (round(share * recipe.steps) for share in recipe.mine_at):
            seams = mine(model, batches.data, seams)
            batches.favour(seams)
        tokens, items, labels = map(upload, batches.at(step))
        with half_precision():
            logits = model.train()(tokens)
        error = loss(logits.float(), items, labels)
        torch.autograd.backward(error)
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent += error.item()
        if step % 100 == 99:
            logging.info("%s, step %d of %d: loss %.3f", type(model).__name__, step + 1, recipe.steps, recent / 100)
            recent = 0.0
