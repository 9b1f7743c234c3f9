"""What a newcomer does first. CI runs this on the newest Python."""

import pytest

from tools.driver import SEVEN


@pytest.mark.slow
def test_the_digits_example_trains_and_reads_a_drawn_seven(app):
    app.open("digits")
    app.train()
    assert app.state == "finished" and app.document.run.validation.accuracy > 0.95
    app.tab("try")
    app.draw(SEVEN)
    app.settle()
    assert (app.find("digit-reader").currentData(), app.find("digit-guess").text()) == ("own", "7")
