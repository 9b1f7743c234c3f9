"""The lines of arithmetic that lead from the loss to one weight's gradient."""

from core.i18n import _
from core.inside.backpropagation import Delta, delta_of, onward, outputs_averaged, penalty_slope
from core.inside.learning import DescentStep
from core.project.stages import loss_name
from gui.widgets.inside import units
from gui.widgets.inside.ink import factor, short

# A longer sum is left to the table.
_MOST_WRITTEN = 3
_LOSS_SLOPES = {"mean_squared_error": "2 × ({p} − {y})", "mean_absolute_error": "sign({p} − {y})"}


def chain_rule(step: DescentStep, depth: int, unit: int, place: int) -> list[str]:
    """`place` is the input that the weight belongs to. One past the last stands for the bias."""
    delta = delta_of(step, depth, unit)
    if depth < step.before.last:
        symbols, numbers = "Σ w·δ", _sum_onward(step, depth, unit, delta)
    else:
        symbols, numbers = _from_the_loss(step, unit, delta)
    if delta.from_loss is None:
        lines = [f"δ = {symbols} = {numbers} = {short(delta.value)}"]
    elif delta.slope is None:
        through_softmax = f"{short(delta.output)} × ({short(delta.from_loss)} − {factor(delta.layer_mean)})"
        lines = [
            f"g = {symbols} = {numbers} = {short(delta.from_loss)}",
            f"δ = p × (g − Σ p·g) = {through_softmax} = {short(delta.value)}",
        ]
    else:
        lines = [f"δ = f′(z) × {symbols} = {short(delta.slope)} × {numbers} = {short(delta.value)}"]
    return [*lines, _gradient(step, depth, unit, place, delta)]


def _sum_onward(step: DescentStep, depth: int, unit: int, delta: Delta) -> str:
    weights, deltas = onward(step, depth)
    if len(deltas) > _MOST_WRITTEN:
        return factor(delta.from_loss or 0.0)
    terms = [f"{factor(w)} × {factor(d)}" for w, d in zip(weights[unit], deltas, strict=True)]
    return f"[{' + '.join(terms)}]"


def _from_the_loss(step: DescentStep, unit: int, delta: Delta) -> tuple[str, str]:
    """In symbols, and in numbers."""
    found, count = step.gradients, outputs_averaged(step)
    form = _LOSS_SLOPES.get(loss_name(step.before.project), "({p} − {y})")
    symbols = form.format(p="p", y="y")
    numbers = form.format(p=short(delta.output), y=factor(found.wanted[0, unit]))
    if count > 1:
        symbols, numbers = f"{symbols} ÷ {_('outputs')}", f"{numbers} ÷ {count}"
    if found.class_weight != 1:
        symbols, numbers = f"{symbols} × {_('class weight')}", f"{numbers} × {short(found.class_weight)}"
    return symbols, numbers


def _gradient(step: DescentStep, depth: int, unit: int, place: int, delta: Delta) -> str:
    inputs, kernel = step.before.outputs[depth - 1], step.before.kernel(depth)
    given, penalty = 1.0, 0.0
    if kernel is not None and place < len(inputs):
        given, penalty = float(inputs[place]), penalty_slope(step, depth, float(kernel[place, unit]))
    symbols, numbers = f"{_('input')} × δ", f"{short(given)} × {factor(delta.value)}"
    if penalty:
        symbols, numbers = f"{symbols} + {_('penalty')}", f"{numbers} + {factor(penalty)}"
    return f"{_('gradient')} = {symbols} = {numbers} = {short(given * delta.value + penalty)}"


def sources_of_delta(step: DescentStep, depth: int, unit: int) -> list[list[str]]:
    """A table: for a hidden neuron each term of Σ w·δ, and for an output what the loss compares."""
    look, delta = step.before, delta_of(step, depth, unit)
    if depth == look.last:
        values = (delta.z, step.gradients.wanted[0, unit], delta.output)
        return [["", "z", _("wanted y"), _("got p")], [_name(step, depth, unit), *map(short, values)]]
    weights, deltas = onward(step, depth)
    rows = [
        [_name(step, depth + 1, end), short(w), short(d), short(w * d)]
        for end, (w, d) in enumerate(zip(weights[unit], deltas, strict=True))
    ]
    return [[_("leads to"), "w", "δ", "w·δ"], *rows, ["Σ w·δ", "", "", short(delta.from_loss or 0.0)]]


def _name(step: DescentStep, depth: int, unit: int) -> str:
    return units.own_name(step.before, depth, unit) or units.unit_title(step.before, depth, unit)


def explanation(step: DescentStep, depth: int, unit: int) -> str:
    delta = delta_of(step, depth, unit)
    if delta.from_loss is None:
        return _("With a cross-entropy, the activation’s slope cancels out and leaves p − y.")
    if delta.slope is None:
        return _("Softmax ties its outputs p together. g is how much the loss changes with one of them.")
    return _("f′(z) is the activation’s slope at this neuron’s sum, z = {z}.").format(z=short(delta.z))
