"""Times the window's stalls: the gaps between the ticks of a timer that is due every 2 ms."""

import time

from PySide6.QtCore import Qt, QTimer


class StallClock:
    def __init__(self) -> None:
        self._last, self._longest = time.perf_counter(), 0.0
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self) -> None:
        now = time.perf_counter()
        self._last, self._longest = now, max(self._longest, now - self._last)

    def longest(self) -> float:
        """In milliseconds, since it was last asked."""
        self._tick()
        longest, self._longest = self._longest, 0.0
        return 1000 * longest
