"""Faster routes to what some of Keras's optimizers compute. These use private parts of both libraries."""

from typing import Any

from core.engine.libraries import keras, tf
from core.engine.program import Tensor


class _FusedAdamStep:
    """Adam's arithmetic as one operation, in place of a dozen passes over the weights."""

    def update_step(self: Any, gradient: Tensor, variable: Any, learning_rate: Tensor) -> None:
        step, index = tf.cast(self.iterations + 1, tf.float32), self._get_variable_index(variable)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self._momentums[index].value.handle,
            v=self._velocities[index].value.handle,
            beta1_power=self.beta_1**step,
            beta2_power=self.beta_2**step,
            lr=learning_rate,
            beta1=self.beta_1,
            beta2=self.beta_2,
            epsilon=self.epsilon,
            grad=gradient,
        )


class Adam(_FusedAdamStep, keras.optimizers.Adam):  # type: ignore[misc]
    pass


class AdamW(_FusedAdamStep, keras.optimizers.AdamW):  # type: ignore[misc]
    pass


class RMSprop(keras.optimizers.RMSprop):  # type: ignore[misc]
    def build(self, variables: Any) -> None:
        super().build(variables)
        # The fused operation wants room for a momentum, even when there is none.
        self._scratch = [tf.Variable(tf.zeros(variable.shape)) for variable in variables]

    def update_step(self, gradient: Tensor, variable: Any, learning_rate: Tensor) -> None:
        index = self._get_variable_index(variable)
        self._scratch[index].assign(tf.zeros_like(gradient))
        tf.raw_ops.ResourceApplyRMSProp(
            var=variable.handle,
            ms=self._velocities[index].value.handle,
            mom=self._scratch[index].handle,
            lr=learning_rate,
            rho=self.rho,
            momentum=0.0,
            epsilon=self.epsilon,
            grad=gradient,
        )


FUSED: dict[str, Any] = {"Adam": Adam, "AdamW": AdamW, "RMSprop": RMSprop}
