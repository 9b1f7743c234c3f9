"""One change can send many signals. Views then redraw once, at its end, and skip the states on the way.

GUI thread only.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

# The redraws that wait, in order and each once. None unless a change is under way.
_waiting: dict[Callable[[], object], None] | None = None


@contextmanager
def one_change() -> Iterator[None]:
    """Let no event be handled inside, or the window would paint what is out of date."""
    global _waiting
    if _waiting is not None:
        yield
        return
    _waiting = {}
    try:
        yield
    finally:
        redraws, _waiting = _waiting, None
        for redraw in redraws:
            redraw()


def after_the_change(redraw: Callable[[], object]) -> None:
    """At once, if no change is under way."""
    if _waiting is None:
        redraw()
    else:
        _waiting[redraw] = None
