"""`layerlab generate`: samples from a next-character network."""

from argparse import Namespace

from core.i18n import _, number
from core.jobs import writing
from core.jobs.weights import model_of
from core.problems import Problem
from core.runs.run import Run
from core.settings import LARGEST_SEED

_USUAL_LENGTH, _USUAL_NAMES = 300, 10
_LIMITS = {
    "count": (1, 10_000),
    "length": (0, 100_000),
    "temperature": (0, writing.HIGHEST_TEMPERATURE),
    "seed": (0, LARGEST_SEED),
}
_MOST_CHARACTERS = 10_000_000


def require_within_limits(options: Namespace) -> None:
    for name, (low, high) in _LIMITS.items():
        value = getattr(options, name)
        if value is not None and not low <= value <= high:
            cause = _("It must be from {low} to {high}.").format(low=number(low), high=number(high))
            raise Problem(_("--{name} cannot be {value}.").format(name=name, value=value), cause)
    if (options.count or 1) * (options.length or 1) > _MOST_CHARACTERS:
        cause = _("Keep --count times --length under {most}.").format(most=number(_MOST_CHARACTERS))
        raise Problem(_("That is too much to write."), cause)


def samples(run: Run, options: Namespace) -> tuple[list[str], str]:
    """Each begins with the prompt. With them comes what should stand between two of them."""
    alphabet = writing.alphabet_of(run.project)
    if alphabet is None:
        cause = _("Only a network that was trained on a text or a list of names can write.")
        raise Problem(_("This network does not write text."), cause)
    assert run.checkpoint is not None
    count, length = (_USUAL_NAMES, writing.LONGEST_NAME) if alphabet.is_list else (1, _USUAL_LENGTH)
    texts = writing.written(
        model_of(run.project, run.checkpoint),
        [options.prompt] * (options.count or count),
        length if options.length is None else options.length,
        writing.USUAL_TEMPERATURE if options.temperature is None else options.temperature,
        options.seed,
    )
    return texts, "\n" if alphabet.is_list else "\n\n---\n\n"
