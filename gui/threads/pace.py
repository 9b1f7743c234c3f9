"""How fast a run may go, so that it takes at least the chosen time even if it stops early."""


class Pace:
    """The time that is left is spread over the steps up to the earliest at which the run could end."""

    def __init__(self, step: int, total_steps: int) -> None:
        self._total_steps = total_steps
        self._share_left = 1 - step / total_steps

    def share_per_step(self, step: int, earliest_end: int) -> float:
        """The share of the chosen time that each of the next steps takes."""
        # A run that outlasts many chances to stop has little time left, and must not then race.
        return max(self._share_left / (earliest_end - step), 1 / self._total_steps)

    def spend(self, share: float) -> None:
        self._share_left -= share
