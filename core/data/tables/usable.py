"""The reasons why a user's data cannot be trained on, found before any memory is spent on it."""

import numpy as np

from core.arrays import Array
from core.data.tables.table import FEWEST_IN_CLASS, MOST_CATEGORIES, Column, Layout
from core.i18n import _, number
from core.problems import Problem

MOST_CELLS = 250_000_000
FEWEST_ROWS = 5


def usable_target(used: Layout) -> Column:
    target = used.target
    if target is None:
        raise Problem(_("No column is the target."), _("Choose the column that the network should predict."))
    if not used.inputs:
        raise Problem(_("No column is an input."), _("Choose at least one column to predict from."))
    for column in [*used.inputs, target]:
        if len(column.categories) >= MOST_CATEGORIES:
            cause = _("A column of categories can have fewer than {most}. Leave it out, or make it a number.")
            headline = _("“{name}” has too many different values.").format(name=column.name)
            raise Problem(headline, cause.format(most=number(MOST_CATEGORIES)))
    rows, width = int((~np.isnan(target.values)).sum()), len(used.features)
    require_rows(rows)
    if rows * width > MOST_CELLS:
        cause = _("With {width} inputs, {rows} rows would fit. Leave out columns with many categories.")
        cause = cause.format(width=number(width), rows=number(MOST_CELLS // width))
        raise Problem(_("The table is too large."), cause)
    return target


def require_rows(rows: int) -> None:
    if rows < FEWEST_ROWS:
        cause = _("Rows with a target: {rows}. Training, validating and testing take at least {fewest}.")
        raise Problem(_("The table has too few rows."), cause.format(rows=rows, fewest=FEWEST_ROWS))


def require_classes(labels: Array, classes: tuple[str, ...]) -> None:
    if not classes:
        if np.ptp(labels) == 0:
            cause = _("It is {value} in every row, so there is nothing to learn. Choose another target.")
            raise Problem(_("The target never changes."), cause.format(value=number(labels[0], "g")))
        return
    if len(classes) == 1:
        cause = _("Everything is “{name}”. A network needs at least two classes to tell apart.")
        raise Problem(_("There is only one class."), cause.format(name=classes[0]))
    counts = np.bincount(labels, minlength=len(classes))
    if counts.min() < FEWEST_IN_CLASS:
        headline = _("The class “{name}” is too small to split.").format(name=classes[counts.argmin()])
        cause = _("It has {count} of the {fewest} samples that training, validating and testing take.")
        raise Problem(headline, cause.format(count=counts.min(), fewest=FEWEST_IN_CLASS))


def require_trained(labels: Array, classes: tuple[str, ...]) -> None:
    counts = np.bincount(labels, minlength=len(classes))
    if not counts.min():
        headline = _("The class “{name}” has nothing to train on.").format(name=classes[counts.argmin()])
        raise Problem(headline, _("All of its pictures are also, or only, in the validation or test part."))
