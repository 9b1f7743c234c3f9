"""An Embedding's table as a map, on which tokens with like vectors lie close together."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from core.arrays import Array
from core.data.sequences.tokens import RESERVED
from core.inside.representation import turned
from core.inside.sequence import token_name
from core.project.project import Project
from core.runs.checkpoint import Checkpoint

_MOST_CHARACTERS, _MOST_TELLING = 60, 48
VOWEL, LETTER, SIGN = range(3)


@dataclass(frozen=True, eq=False)
class EmbeddingMap:
    tokens: list[int]
    names: list[str]
    # VOWEL, LETTER or SIGN or, for a classifier, a class. They turn the map, and move no token.
    groups: Array
    points: Array
    # How many numbers a vector has, and the share of their variance that the map keeps.
    width: int
    kept: float
    # The cosine between each two whole vectors.
    similarities: Array

    def nearest(self, index: int, count: int) -> list[int]:
        order: list[int] = np.argsort(-self.similarities[index], kind="stable").tolist()
        return [other for other in order if other != index][:count]


def commonest_characters(rows: Array, vocabulary: Sequence[str]) -> dict[int, int]:
    """Each token with its group. A rare one has hardly been trained, so its place would say little."""
    counts = np.bincount(rows.astype(int).ravel())
    counts[: len(RESERVED)] = 0
    tokens = np.argsort(-counts, kind="stable")[: min(_MOST_CHARACTERS, np.count_nonzero(counts))]
    return {token: _group(vocabulary[token]) for token in tokens.tolist()}


def _group(character: str) -> int:
    if unicodedata.normalize("NFD", character.lower())[0] in "aeiou":
        return VOWEL
    return LETTER if character.isalpha() else SIGN


def telling_tokens(rows: Array, labels: Array) -> dict[int, int]:
    """Those that are common in one class and rare in the others, each with that class."""
    classes, size = np.unique(labels), int(rows.max()) + 1
    counts = [np.bincount(rows[labels == each].astype(int).ravel(), minlength=size) for each in classes]
    rates = np.stack(counts) / np.bincount(labels)[classes, None]
    rates[:, : len(RESERVED)] = 0
    owners = rates.argmax(axis=0)
    scores = rates.max(axis=0) * (rates.max(axis=0) / np.maximum(rates.sum(axis=0), 1e-30)) ** 3
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    of_each_class = [order[owners[order] == owner][:_MOST_TELLING].tolist() for owner in range(len(classes))]
    in_turn = [token for turn in zip_longest(*of_each_class) for token in turn if token is not None]
    return {token: int(classes[owners[token]]) for token in in_turn[:_MOST_TELLING]}


def embedding_map(project: Project, checkpoint: Checkpoint, grouped: dict[int, int]) -> EmbeddingMap:
    """The first two principal components of the vectors, each set to length 1."""
    tokens, groups = list(grouped), np.array(list(grouped.values()))
    table = checkpoint.variables[f"{project.layers[0].id}/embeddings"]
    vectors = np.nan_to_num(table[tokens].astype(float), posinf=0, neginf=0)
    directions = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
    left, sizes, _right = np.linalg.svd(directions - directions.mean(axis=0), full_matrices=False)
    points = np.zeros((len(tokens), 2))
    points[:, : len(sizes)] = (left * sizes)[:, :2]
    variances = sizes**2
    return EmbeddingMap(
        tokens=tokens,
        names=[token_name(project.source.vocabulary[token]) for token in tokens],
        groups=groups,
        points=turned(points, groups),
        width=table.shape[1],
        kept=float(variances[:2].sum() / variances.sum()) if variances.any() else 1.0,
        similarities=directions @ directions.T,
    )
