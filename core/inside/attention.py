"""The attention of one Transformer block, written out head by head."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.inside.sequence import Places, entering, places_at
from core.project.layers.attention import MultiHeadAttention
from core.project.project import Project
from core.project.stages import stages
from core.runs.checkpoint import Checkpoint


@dataclass(frozen=True, eq=False)
class Head:
    # Each is positions × the head's width.
    queries: Array
    keys: Array
    values: Array
    # Queries × keys. A key that the query may not see has the score −∞, and so the weight 0.
    scores: Array
    weights: Array
    # For each query, the values added up by their weights.
    sums: Array


@dataclass(frozen=True, eq=False)
class Attention:
    project: Project
    depth: int
    places: Places
    is_causal: bool
    heads: list[Head]


def attend(queries: Array, keys: Array, values: Array, is_causal: bool) -> Head:
    scores = queries @ keys.T / math.sqrt(keys.shape[1])
    if is_causal:
        scores[np.triu_indices(len(scores), 1)] = -np.inf
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    weights = powers / powers.sum(axis=1, keepdims=True)
    return Head(queries, keys, values, scores, weights, weights @ values)


def attention_in(project: Project, checkpoint: Checkpoint, sample: Array, depth: int) -> Attention:
    """For the thread that owns Keras."""
    from core.engine.inside import within_block

    stage, places = stages(project)[depth - 1], places_at(project, sample, depth)
    norm, attention = stage.parts[:2]
    assert isinstance(attention.layer, MultiHeadAttention)
    x = entering(project, checkpoint, sample, depth)
    normalized = within_block(project, checkpoint, depth, x[None])[norm.name][0, : len(places.names)]

    def projected(role: str, head: int) -> Array:
        kernel = checkpoint.variables[stage.variable_name(attention, f"{role}/kernel")]
        bias = checkpoint.variables[stage.variable_name(attention, f"{role}/bias")]
        return np.asarray(normalized @ kernel[:, head] + bias[head])

    is_causal = attention.layer.causal
    heads = [
        attend(projected("query", head), projected("key", head), projected("value", head), is_causal)
        for head in range(attention.layer.num_heads)
    ]
    return Attention(project, depth, places, is_causal, heads)
