import numpy as np
import pytest

from core.data.sequences.tokens import RESERVED
from core.data.sequences.writing import Alphabet, next_probabilities, write

VOCABULARY = (*RESERVED, "\n", "a", "b", "é")
BOOK, NAMES = Alphabet(VOCABULARY, 4, is_list=False), Alphabet(VOCABULARY, 4, is_list=True)
CHANCES = np.array([0.3, 0.2, 0.05, 0.25, 0.15, 0.05])


def always(inputs):
    return np.tile(CHANCES, (*inputs.shape, 1))


def in_turn(inputs):
    """After a line break comes “a”, then “b”, then “é”, then a line break."""
    return np.eye(6)[np.array([2, 2, 3, 4, 5, 2])[inputs]]


@pytest.mark.parametrize("temperature", [0.5, 1, 2])
def test_characters_are_drawn_as_often_as_their_tempered_probability(temperature):
    expected = CHANCES[2:] ** (1 / temperature) / (CHANCES[2:] ** (1 / temperature)).sum()
    np.testing.assert_allclose(next_probabilities(always, BOOK, ["a"], temperature)[0], [0, 0, *expected])
    text = "".join(write(always, BOOK, [""] * 100, 50, temperature, seed=0))
    np.testing.assert_allclose([text.count(each) / 5000 for each in VOCABULARY[2:]], expected, atol=0.02)


def test_it_goes_on_from_the_last_character_past_its_context():
    assert write(in_turn, BOOK, ["", "🚀b", "e\u0301"], 6, 0) == ["abé\nab", "🚀bé\nabé\n", "e\u0301\nabé\na"]


def test_a_name_ends_at_a_line_break_and_is_never_empty():
    assert write(in_turn, NAMES, ["", "b"], 60, 0) == ["abé", "bé"]
    invented = write(always, NAMES, [""] * 200, 60, seed=1)
    assert all(invented) and "\n" not in "".join(invented)
    assert (
        invented
        == write(always, NAMES, [""] * 200, 60, seed=1)
        != write(always, NAMES, [""] * 200, 60, seed=2)
    )
