"""A time limit for work in this process that reads no clock, such as an estimate or sympy."""

import math
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from otsproof.search.runner.jobs import GRACE, Deadline

RETRY = 0.1
"""The seconds until the alarm rings again, if it came during an import or was ignored."""


class Overdue(BaseException):
    """The alarm stopped the work at an arbitrary place, so its partial results are void."""


def has_alarm() -> bool:
    """Whether SIGALRM is ours to use: not on Windows, in another thread, or if the caller does."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        return False
    is_set = signal.getitimer(signal.ITIMER_REAL)[0] > 0
    return signal.getsignal(signal.SIGALRM) is signal.SIG_DFL and not is_set


@contextmanager
def alarm(deadline: Deadline) -> Iterator[None]:
    """Raise `Overdue` in the block if it outlasts the deadline and its grace, given `has_alarm`."""
    if deadline.left() == math.inf or not has_alarm():
        yield
        return
    outer_imports = _imports_under_way(sys._getframe())

    def ring(_: int, frame: FrameType | None) -> None:
        if frame is None or frame.f_globals.get("__name__") in (__name__, "contextlib"):
            return  # the block may be ending, and the timer must still be taken back
        if _imports_under_way(frame) <= outer_imports:  # half a library would stay broken
            raise Overdue

    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, max(0, deadline.left()) + GRACE, RETRY)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _imports_under_way(frame: FrameType | None) -> int:
    """The number of frames of Python's import machinery on a stack."""
    count = 0
    while frame is not None:
        count += frame.f_code.co_filename.startswith("<frozen importlib")
        frame = frame.f_back
    return count
