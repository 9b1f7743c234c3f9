"""PyTorch on a text: `nanogpt` trains by nanoGPT's recipe for a CPU, and `steps` times networks like ours."""

import json
import math
import statistics
import sys
import time
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

# From nanoGPT's README and config/train_shakespeare_char.py.
BLOCKS, HEADS, WIDTH, CONTEXT, BATCH, STEPS = 4, 4, 128, 64, 12, 2000
RATE, LAST_RATE, WARM_UP, BETAS, DECAY, CLIP = 1e-3, 1e-4, 100, (0.9, 0.99), 0.1, 1.0


class Block(nn.Module):
    def __init__(self, width: int, heads: int, expansion: int, activation: nn.Module, bias: bool) -> None:
        super().__init__()
        self.heads = heads
        self.norm, self.attend = nn.LayerNorm(width, bias=bias), nn.Linear(width, 3 * width, bias)
        self.project = nn.Linear(width, width, bias)
        wide, narrow = nn.Linear(width, expansion * width, bias), nn.Linear(expansion * width, width, bias)
        self.feed_forward = nn.Sequential(nn.LayerNorm(width, bias=bias), wide, activation, narrow)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        roles = self.attend(self.norm(x)).chunk(3, 2)
        query, key, value = (each.unflatten(2, (self.heads, -1)).transpose(1, 2) for each in roles)
        gathered = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
        x = x + self.project(gathered.transpose(1, 2).flatten(2))
        return x + self.feed_forward(x)


class Positions(nn.Module):
    def __init__(self, length: int, width: int) -> None:
        super().__init__()
        self.table = nn.Parameter(0.02 * torch.randn(length, width))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + self.table


class EveryState(nn.Module):
    def __init__(self, recurrent: nn.Module) -> None:
        super().__init__()
        self.recurrent = recurrent

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.recurrent(x)[0]


def loss_of(model: nn.Module, windows: torch.Tensor) -> torch.Tensor:
    return functional.cross_entropy(model(windows[:, :-1]).flatten(0, 1), windows[:, 1:].flatten())


def batch_from(text: torch.Tensor, size: int, context: int) -> torch.Tensor:
    return text[torch.randint(len(text) - context, (size, 1)) + torch.arange(context + 1)]


def gpt(tokens: int) -> nn.Module:
    embedding, head = nn.Embedding(tokens, WIDTH), nn.Linear(WIDTH, tokens, bias=False)
    embedding.weight = head.weight
    blocks = [Block(WIDTH, HEADS, 4, nn.GELU(), bias=False) for _block in range(BLOCKS)]
    model = nn.Sequential(
        embedding, Positions(CONTEXT, WIDTH), *blocks, nn.LayerNorm(WIDTH, bias=False), head
    )
    for name, weight in model.named_parameters():
        ends_a_half = name.endswith(("project.weight", "feed_forward.3.weight"))
        if weight.ndim == 2:
            nn.init.normal_(weight, std=0.02 / math.sqrt(2 * BLOCKS) if ends_a_half else 0.02)
    return model


def rate_at(step: int) -> float:
    if step < WARM_UP:
        return RATE * (step + 1) / (WARM_UP + 1)
    progress = (step - WARM_UP) / (STEPS - WARM_UP)
    return LAST_RATE + (RATE - LAST_RATE) * (1 + math.cos(math.pi * progress)) / 2


def nanogpt(data: Any) -> dict[str, float]:
    """The time is that of training alone. The loss is then measured on all of the validation part."""
    train, validation = torch.from_numpy(data["train"]), torch.from_numpy(data["validation"])
    model = gpt(int(data["tokens"]))
    matrices, vectors = ([each for each in model.parameters() if each.ndim == axes] for axes in (2, 1))
    groups = [{"params": matrices, "weight_decay": DECAY}, {"params": vectors, "weight_decay": 0.0}]
    optimizer = torch.optim.AdamW(groups, RATE, BETAS)
    began, cpu_began = time.perf_counter(), time.process_time()
    for step in range(STEPS):
        for group in optimizer.param_groups:
            group["lr"] = rate_at(step)
        loss_of(model, batch_from(train, BATCH, CONTEXT)).backward()
        nn.utils.clip_grad_norm_(model.parameters(), CLIP)
        optimizer.step()
        optimizer.zero_grad()
    seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - cpu_began
    with torch.no_grad():
        windows = validation.unfold(0, CONTEXT + 1, CONTEXT)
        total = sum(loss_of(model, chunk).item() * len(chunk) for chunk in windows.split(64))
    return {"seconds": seconds, "cpu_seconds": cpu_seconds, "loss": total / len(windows)}


def like_ours(layers: list[dict[str, Any]], tokens: int, context: int) -> nn.Module:
    model, width = nn.Sequential(), 0
    for layer in layers:
        match layer["kind"]:
            case "Embedding":
                model.append(nn.Embedding(tokens, layer["output_dim"]))
            case "GRU" | "LSTM":
                model.append(EveryState(getattr(nn, layer["kind"])(width, layer["units"], batch_first=True)))
            case "Positions":
                model.append(Positions(context, width))
            case "Transformer":
                model.append(Block(width, layer["num_heads"], layer["expansion"], nn.ReLU(), bias=True))
            case "LayerNormalization":
                model.append(nn.LayerNorm(width))
            case "Dense":
                model.append(nn.Linear(width, layer["units"]))
            case other:
                raise ValueError(other)
        width = layer.get("output_dim") or layer.get("units") or width
    return model


def steady_step(data: Any, network: dict[str, Any]) -> dict[str, float]:
    """The median of five rounds, after one to warm up."""
    train, count = torch.from_numpy(data["train"]), network["steps"]
    model = like_ours(network["layers"], int(data["tokens"]), network["context"])
    optimizer, rounds = torch.optim.Adam(model.parameters()), []
    for _round in range(6):
        began, cpu_began = time.perf_counter(), time.process_time()
        for _step in range(count):
            optimizer.zero_grad()
            loss_of(model, batch_from(train, network["batch_size"], network["context"])).backward()
            optimizer.step()
        rounds.append((time.perf_counter() - began, time.process_time() - cpu_began))
    seconds, cpu_seconds = (statistics.median(each) / count for each in zip(*rounds[1:], strict=True))
    return {"seconds": seconds, "cpu_seconds": cpu_seconds}


if __name__ == "__main__":
    torch.manual_seed(0)
    job = np.load(sys.argv[2])
    if sys.argv[1] == "nanogpt":
        print(json.dumps(nanogpt(job)))
    else:
        for each in json.loads(str(job["networks"])):
            print(json.dumps(steady_step(job, each)))
