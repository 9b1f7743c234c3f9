"""Guessing the next token from counts alone: what a network has to beat."""

from collections.abc import Callable

import numpy as np

from core.arrays import Array

ORDER = 4
_DISCOUNT = 0.75


def unigram_loss(learned: Array, truth: Array, tokens: int) -> float:
    """In nats, of ignoring all that came before. Each token is counted once more, so that none has 0."""
    counts = np.bincount(learned[learned >= 0], minlength=tokens) + 1
    asked = np.bincount(truth[truth >= 0], minlength=tokens)
    return float(asked @ np.log(counts.sum() / counts) / max(1, asked.sum()))


def ngram_losses(
    learned: tuple[Array, Array], asked: tuple[Array, Array], tokens: int, between: Callable[[], None]
) -> Array:
    """In nats for each label of `asked`, and 0 where it does not count. Both are inputs with their labels.

    Like a network, it sees only its own row, so it uses shorter n-grams at the first positions.
    """
    labels = asked[1]
    losses = np.zeros(labels.shape, np.float32)
    for order in range(2, ORDER + 1):
        between()
        known, wanted = _grams(*learned, order, tokens), _grams(*asked, order, tokens)
        wanted = wanted if order == ORDER else wanted[:, :1]
        first = order - 2
        probabilities = _kneser_ney(known[known >= 0], np.maximum(wanted, 0), order, tokens)
        losses[:, first : first + wanted.shape[1]] = -np.log(probabilities)
    return np.where(labels >= 0, losses, 0)


def _grams(inputs: Array, labels: Array, order: int, tokens: int) -> Array:
    """Each label with the tokens before it, as the digits of one number. -1 if it does not count."""
    last = labels[:, order - 2 :]
    grams = np.zeros(last.shape, np.int64)
    for place in range(order - 1):
        grams += inputs[:, place : place + last.shape[1]]
        grams *= tokens
    grams += last
    grams[last < 0] = -1
    return grams


def _kneser_ney(known: Array, asked: Array, order: int, tokens: int) -> Array:
    """The probability of each asked n-gram's last token, by interpolated Kneser–Ney smoothing."""
    if order == 0 or not len(known):
        return np.full(asked.shape, 1 / tokens)
    grams, counts = np.unique(known, return_counts=True)
    # A shorter n-gram counts once for each different token that came before it.
    shorter = _kneser_ney(grams % tokens ** (order - 1), asked % tokens ** (order - 1), order - 1, tokens)
    contexts, firsts, followers = np.unique(grams // tokens, return_index=True, return_counts=True)
    totals = _looked_up(contexts, np.add.reduceat(counts, firsts), asked // tokens)
    own = np.maximum(_looked_up(grams, counts, asked) - _DISCOUNT, 0)
    spare = _DISCOUNT * _looked_up(contexts, followers, asked // tokens)
    return np.where(totals > 0, (own + spare * shorter) / np.maximum(totals, 1), shorter)


def _looked_up(keys: Array, values: Array, wanted: Array) -> Array:
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], 0)
