"""Which parts of a text a guess rests on, found by hiding each in turn."""

import math
import re
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.data.sequences.pieces import LONGEST_TEXT
from core.data.sequences.tokens import normalised
from core.jobs.weights import Model
from core.samples.new_messages import encode_messages

# A text this short is taken apart letter by letter, and a longer one word by word.
_MOST_LETTERS, _MOST_WORDS_IN_LETTERS = 24, 3
_MOST_PARTS = 60
# A character that no vocabulary has. Deleting a part would join its neighbours into new pieces.
_HIDDEN = "\uffff"


@dataclass(frozen=True, eq=False)
class TextSaliency:
    # Joined, they give the text.
    parts: list[str]
    guess: int
    # How far hiding each part lowers the log-odds of the guess.
    drops: Array


def text_saliency(model: Model, text: str) -> TextSaliency:
    parts = _parts(normalised(text)[:LONGEST_TEXT])
    hidden = [
        "".join([*parts[:place], re.sub(r"\S", _HIDDEN, part), *parts[place + 1 :]])
        for place, part in enumerate(parts)
    ]
    probabilities = model.answers(encode_messages(model.project, ["".join(parts), *hidden])).astype(float)
    guess = int(probabilities[0].argmax())
    others = np.delete(probabilities, guess, axis=1).sum(axis=1)
    log_odds = np.log(probabilities[:, guess] + 1e-30) - np.log(others + 1e-30)
    return TextSaliency(parts, guess, log_odds[0] - log_odds[1:])


def _parts(text: str) -> list[str]:
    words = re.findall(r"\s*\S+\s*", text)
    if len(text) <= _MOST_LETTERS and len(words) <= _MOST_WORDS_IN_LETTERS:
        return list(text)
    size = math.ceil(len(words) / _MOST_PARTS)
    return ["".join(words[first : first + size]) for first in range(0, len(words), size)]
