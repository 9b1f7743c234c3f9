"""Writing with a next-character network: ask it, draw one character, add that, and ask again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.data.sequences.tokens import RESERVED, encode_lines, normalised


@dataclass(frozen=True)
class Alphabet:
    """What it takes to turn a text into a network's input."""

    vocabulary: Sequence[str]
    # How many characters the network reads at once.
    context: int
    # Each name of a list begins after a line break, and ends with the next.
    is_list: bool

    def read_part(self, text: str) -> str:
        """The end of a text, which is all that the network reads. An empty one begins as a line does."""
        text = normalised(text[-4 * self.context :])
        if self.is_list:
            text = "\n" + text.rpartition("\n")[2]
        opening = next(each for each in ("\n", " ", self.vocabulary[-1]) if each in self.vocabulary)
        return text[-self.context :] or opening

    def inputs(self, texts: Sequence[str]) -> Array:
        return encode_lines([self.read_part(text) for text in texts], self.vocabulary, self.context)


def next_probabilities(
    predict: Callable[[Array], Array], alphabet: Alphabet, texts: Sequence[str], temperature: float = 1.0
) -> Array:
    """For each text, the probability of each token coming next. The reserved tokens are never written.

    A temperature under 1 favours the likely ones, 0 leaves only the likeliest, and over 1 evens them out.
    """
    inputs = alphabet.inputs(texts)
    last = np.count_nonzero(inputs, axis=1) - 1
    outputs = np.asarray(predict(inputs))[np.arange(len(inputs)), last].astype(float)
    logits = np.log(np.maximum(np.nan_to_num(outputs), 1e-300))
    logits[:, : len(RESERVED)] = -np.inf
    if alphabet.is_list:
        # A name has at least one character.
        logits[last == 0, alphabet.vocabulary.index("\n")] = -np.inf
    weights = np.exp((logits - logits.max(axis=1, keepdims=True)) / max(temperature, 1e-9))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def drawn(probabilities: Array, dice: Array) -> Array:
    """One token for each row, given a random number from 0 to 1 for each."""
    ends = probabilities.cumsum(axis=1)
    return np.asarray(np.count_nonzero(ends <= dice[:, None] * ends[:, -1:], axis=1))


def write(
    predict: Callable[[Array], Array],
    alphabet: Alphabet,
    prompts: Sequence[str],
    length: int,
    temperature: float = 1.0,
    seed: int | np.random.Generator | None = None,
) -> list[str]:
    """Each prompt with `length` more characters, or with fewer where a name ends."""
    texts, generator = list(prompts), np.random.default_rng(seed)
    going = list(range(len(texts)))
    for _step in range(length):
        if not going:
            break
        probabilities = next_probabilities(predict, alphabet, [texts[each] for each in going], temperature)
        tokens = drawn(probabilities, generator.random(len(texts))[going])
        for each, token in zip(list(going), tokens.tolist(), strict=True):
            character = alphabet.vocabulary[token]
            if alphabet.is_list and character == "\n":
                going.remove(each)
            else:
                texts[each] += character
    return texts
