"""The chain rule written out: where each neuron's δ, and each weight's gradient, comes from.

z is a neuron's sum, f(z) its output, and δ how much the loss changes with z.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.inside.learning import DescentStep
from core.project.activations import ACTIVATIONS
from core.project.layers import Dense
from core.project.stages import loss_name


@dataclass(frozen=True, eq=False)
class Delta:
    """One neuron's δ, with the numbers that make it."""

    z: float
    output: float
    # How much the loss changes with the output. None where a cross-entropy cancels the activation's slope.
    from_loss: float | None
    # f′(z). Softmax has none, since each of its outputs depends on every sum.
    slope: float | None
    # For softmax: the layer's `from_loss`, averaged with its outputs as the shares.
    layer_mean: float
    value: float


def onward(step: DescentStep, depth: int) -> tuple[Array, Array]:
    """The weights that leave a hidden layer, a row for each neuron, and the δs that they lead to."""
    kernel = step.before.kernel(depth + 1)
    assert kernel is not None
    return kernel.astype(float), step.gradients.of_sums[depth][0].astype(float)


def delta_of(step: DescentStep, depth: int, unit: int) -> Delta:
    look = step.before
    sums, outputs = look.sums[depth].astype(float), look.outputs[depth].astype(float)
    z, output = float(sums[unit]), float(outputs[unit])
    if depth < look.last:
        weights, deltas = onward(step, depth)
        from_loss = weights @ deltas
    else:
        errors, loss = outputs - step.gradients.wanted[0], loss_name(look.project)
        share = step.gradients.class_weight / outputs_averaged(step)
        if loss.endswith("crossentropy"):
            return Delta(z, output, None, None, 0.0, float(share * errors[unit]))
        from_loss = share * (2 * errors if loss == "mean_squared_error" else np.sign(errors))
    own, derivative = float(from_loss[unit]), ACTIVATIONS[look.activation(depth)].derivative
    if derivative is None:
        mean = float(outputs @ from_loss)
        return Delta(z, output, own, None, mean, output * (own - mean))
    slope = float(derivative(sums)[unit])
    return Delta(z, output, own, slope, 0.0, slope * own)


def outputs_averaged(step: DescentStep) -> int:
    """Keras adds a categorical cross-entropy up over the outputs, and takes the mean of any other loss."""
    look = step.before
    return 1 if loss_name(look.project) == "categorical_crossentropy" else look.units(look.last)


def penalty_slope(step: DescentStep, depth: int, weight: float) -> float:
    """What the penalty on large weights adds to the gradient of one in a layer's kernel."""
    layer = step.before.layer(depth)
    if not (isinstance(layer, Dense) and layer.trainable):
        return 0.0
    return layer.l1 * float(np.sign(weight)) + 2 * layer.l2 * weight
