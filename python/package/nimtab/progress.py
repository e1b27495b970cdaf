"""The line that a long call shows."""

from __future__ import annotations

import functools
import sys
import time
from collections.abc import Callable

Reporter = Callable[[str | None], None]


def reporter(progress: bool | float | Callable[[str], object] | None) -> Reporter | None:
    """What the compiled solver calls with each line, and with None at the end."""
    if callable(progress):
        return functools.partial(_pass_on, progress)
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if isinstance(progress, bool):
        return _Line() if progress else None
    if not isinstance(progress, (int, float)) or not progress > 0:
        raise TypeError(f"progress is True, False, None, a function or seconds, not {progress!r}")
    return _Log(progress)


def _pass_on(progress: Callable[[str], object], line: str | None) -> None:
    if line is not None:
        progress(line)


class _Log:
    """A line of standard error at each interval of a call."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._due: float | None = None

    def __call__(self, line: str | None) -> None:
        now = time.monotonic()
        if line is None or self._due is None:
            self._due = None if line is None else now + self._seconds
        elif now >= self._due:
            print(line, file=sys.stderr, flush=True)
            self._due = now + self._seconds


class _Line:
    """One line of standard error, which is written over and at the end cleared."""

    def __init__(self) -> None:
        self._width = 0

    def __call__(self, line: str | None) -> None:
        text = (line or "").ljust(self._width)
        print(f"\r{text}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line or "")
