"""PyTorch's usual eager loop, on tensors in memory. `tuned` adds channels-last and bfloat16."""

import json
import sys
import time
from typing import Any

import numpy as np
import torch
from torch import nn

TUNED = "tuned" in sys.argv[2:]


def modules(layer: dict[str, Any], x: torch.Tensor) -> list[nn.Module]:
    """The last activation is left to the loss."""
    relu = [nn.ReLU()] if layer.get("activation") == "relu" else []
    match layer["kind"]:
        case "Dense":
            return [nn.Linear(x.shape[1], layer["units"]), *relu]
        case "Conv2D":
            return [nn.Conv2d(x.shape[1], layer["filters"], layer["kernel_size"]), *relu]
        case "MaxPooling2D":
            return [nn.MaxPool2d(layer["pool_size"])]
        case "Dropout":
            return [nn.Dropout(layer["rate"])]
    return [getattr(nn, layer["kind"])()]


def part(data: Any, name: str) -> tuple[torch.Tensor, torch.Tensor]:
    x, y = torch.from_numpy(data[f"x_{name}"]), torch.from_numpy(data[f"y_{name}"])
    # A copy, because with one channel a mere view would already count as channels-last.
    return x.permute(0, 3, 1, 2).clone(memory_format=torch.contiguous_format) if x.ndim == 4 else x, y


def forward(model: nn.Module, x: torch.Tensor) -> torch.Tensor:
    if not TUNED:
        return model(x)
    with torch.autocast("cpu", torch.bfloat16):
        return model(x.contiguous(memory_format=torch.channels_last)).float()


@torch.no_grad()
def accuracy(model: nn.Module, x: torch.Tensor, y: torch.Tensor) -> float:
    model.eval()
    outputs = torch.cat([forward(model, chunk) for chunk in x.split(256)])
    guesses = outputs[:, 0] > 0 if outputs.shape[1] == 1 else outputs.argmax(1)
    return (guesses == y).float().mean().item()


def main() -> None:
    data = np.load(sys.argv[1])
    job, (x, y), validation = json.loads(str(data["job"])), part(data, "train"), part(data, "validation")
    training, ends = job["training"], []
    torch.manual_seed(training["seed"])
    began = time.perf_counter()
    model = nn.Sequential()
    for layer in job["layers"]:
        model.extend(modules(layer, model(x[:1])))
    if TUNED:
        model.to(memory_format=torch.channels_last)
    decay = 2 * max(layer.get("l2", 0) for layer in job["layers"])
    optimizer = torch.optim.Adam(model.parameters(), training["learning_rate"], weight_decay=decay)
    binary = job["loss"] == "binary_crossentropy"
    loss, y = (nn.BCEWithLogitsLoss(), y.float()[:, None]) if binary else (nn.CrossEntropyLoss(), y)
    for _epoch in range(training["epochs"]):
        model.train()
        for rows in torch.randperm(len(x)).split(training["batch_size"]):
            optimizer.zero_grad()
            loss(forward(model, x[rows]), y[rows]).backward()
            optimizer.step()
        accuracy(model, *validation)
        ends.append(time.perf_counter() - began)
    print(json.dumps({"ends": ends, "accuracy": accuracy(model, *part(data, "test"))}))


if __name__ == "__main__":
    main()
