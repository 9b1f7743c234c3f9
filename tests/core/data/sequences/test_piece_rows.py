import random

import numpy as np
import pytest

from core.data.sequences.piece_rows import many_token_rows
from core.data.sequences.pieces import token_rows, vocabulary_from


@pytest.mark.parametrize("seed", range(6))
def test_a_table_gets_the_rows_that_its_texts_get_one_by_one(seed):
    rng = random.Random(seed)
    letters = rng.sample(
        ["a", "A", "b", "ã", "a\u0303", "İ", " ", "\n", "\0", "😀", "<pad>", "<unk>", "語"], 9
    )
    texts = ["".join(rng.choices(letters, k=rng.choice([0, 1, 2, 9, 60]))) for _text in range(1500)]
    texts.insert(700, "ab" * 9000)
    vocabulary, length = (
        vocabulary_from(texts[: rng.choice([0, 20, 200])], "pieces"),
        rng.choice([8, 64, 400]),
    )
    for some in (texts, texts[:1], ["", " "], []):
        expected = token_rows(some, vocabulary, "pieces", length)
        np.testing.assert_array_equal(
            many_token_rows(some, vocabulary, "pieces", length), expected, strict=True
        )
