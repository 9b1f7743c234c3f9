import numpy as np

from core.samples.wording import cell_text, input_text


def test_a_number_is_shown_as_it_was_typed():
    typed = np.random.default_rng(0).normal(size=2000).round(3).tolist()
    assert [input_text(np.float32(value)) for value in typed] == [cell_text(value) for value in typed]
    assert input_text(np.float32(-0.008)) == "−0.008" and cell_text(84334762.85) == "84334762.85"
