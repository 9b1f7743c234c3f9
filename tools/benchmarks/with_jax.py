"""JAX as its guides write it: one compiled step for each batch, with Optax's Adam."""

import json
import sys
import time
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

Layers = list[dict[str, Any]]
Weights = list[tuple[jax.Array, ...]]


def through(layer: dict[str, Any], weights: tuple[jax.Array, ...], x: jax.Array, key: Any) -> jax.Array:
    """`key` means training. The last activation is left to the loss."""
    match layer["kind"]:
        case "Dense":
            x = x @ weights[0] + weights[1]
        case "Conv2D":
            order = ("NHWC", "HWIO", "NHWC")
            x = jax.lax.conv_general_dilated(x, weights[0], (1, 1), "VALID", dimension_numbers=order)
            x += weights[1]
        case "MaxPooling2D":
            window = (1, layer["pool_size"], layer["pool_size"], 1)
            x = jax.lax.reduce_window(x, -jnp.inf, jax.lax.max, window, window, "VALID")
        case "Flatten":
            x = x.reshape(len(x), -1)
        case "Dropout" if key is not None:
            x = x * jax.random.bernoulli(key, 1 - layer["rate"], x.shape) / (1 - layer["rate"])
    return jax.nn.relu(x) if layer.get("activation") == "relu" else x


def forward(layers: Layers, weights: Weights, x: jax.Array, key: Any = None) -> jax.Array:
    for layer, own in zip(layers, weights, strict=True):
        x = through(layer, own, x, key)
    return x


def initial_weights(layers: Layers, x: jax.Array, key: Any) -> Weights:
    weights, glorot = [], jax.nn.initializers.glorot_uniform()
    for layer, own_key in zip(layers, jax.random.split(key, len(layers)), strict=True):
        width = layer.get("units") or layer.get("filters")
        window = (layer["kernel_size"],) * 2 if layer["kind"] == "Conv2D" else ()
        weights.append((glorot(own_key, (*window, x.shape[-1], width)), jnp.zeros(width)) if width else ())
        x = through(layer, weights[-1], x, None)
    return weights


def main() -> None:
    data = dict(np.load(sys.argv[1]))
    job, x, y, ends = json.loads(str(data["job"])), data["x_train"], data["y_train"], []
    layers, training = job["layers"], job["training"]
    key, shuffler = jax.random.key(training["seed"]), np.random.default_rng(training["seed"])
    optimizer = optax.adam(training["learning_rate"])

    def loss(weights: Weights, x: jax.Array, y: jax.Array, key: Any) -> jax.Array:
        logits = forward(layers, weights, x, key)
        if logits.shape[1] == 1:
            losses = optax.sigmoid_binary_cross_entropy(logits[:, 0], y)
        else:
            losses = optax.softmax_cross_entropy_with_integer_labels(logits, y)
        pairs = zip(layers, weights, strict=True)
        return losses.mean() + sum(
            layer["l2"] * jnp.sum(own[0] ** 2) for layer, own in pairs if layer.get("l2")
        )

    def step(weights: Weights, state: Any, key: Any, x: jax.Array, y: jax.Array) -> tuple[Any, ...]:
        key, own_key = jax.random.split(key)
        updates, state = optimizer.update(jax.grad(loss)(weights, x, y, own_key), state)
        return optax.apply_updates(weights, updates), state, key

    @jax.jit
    def guesses(weights: Weights, x: jax.Array) -> jax.Array:
        logits = forward(layers, weights, x)
        return logits[:, 0] > 0 if logits.shape[1] == 1 else logits.argmax(1)

    def accuracy(part: str) -> float:
        inputs = data[f"x_{part}"]
        guessed = [guesses(weights, inputs[first : first + 500]) for first in range(0, len(inputs), 500)]
        return float(np.mean(np.concatenate(guessed) == data[f"y_{part}"]))

    began = time.perf_counter()
    weights = initial_weights(layers, jnp.asarray(x[:1]), key)
    state, compiled_step = optimizer.init(weights), jax.jit(step, donate_argnums=(0, 1))
    for _epoch in range(training["epochs"]):
        order = shuffler.permutation(len(x))
        for first in range(0, len(x), training["batch_size"]):
            rows = order[first : first + training["batch_size"]]
            weights, state, key = compiled_step(weights, state, key, x[rows], y[rows])
        accuracy("validation")
        ends.append(time.perf_counter() - began)
    print(json.dumps({"ends": ends, "accuracy": accuracy("test")}))


if __name__ == "__main__":
    main()
