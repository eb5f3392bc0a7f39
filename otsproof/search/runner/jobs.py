"""A piece of work, its time limit, and how it ended."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

T = TypeVar("T")
GRACE = 1.0
"""The seconds that work gets, past its deadline, to stop by itself."""
READY = b"ready"
"""What a worker process says first."""


class OutOfTime(BaseException):
    """Ends work from deep inside. It is no `Exception`, so that what lies between lets it pass."""


class Deadline:
    """So many seconds from now. It travels as the time that is left, so clocks need not agree."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._end = time.monotonic() + seconds

    def __reduce__(self) -> tuple[Any, ...]:
        return Deadline, (self.left(),)

    def left(self) -> float:
        return self._end - time.monotonic()

    def passed(self) -> bool:
        return self.left() <= 0

    def check(self) -> None:
        if self.passed():
            raise OutOfTime

    def extended(self, seconds: float) -> "Deadline":
        return Deadline(self.left() + seconds)

    def expire(self) -> None:
        self._end = min(self._end, time.monotonic())


@dataclass(frozen=True)
class Job(Generic[T]):
    """`work(*arguments, deadline)`, which yields its results and should stop at the deadline."""

    work: Callable[..., Iterator[T]]
    arguments: tuple[Any, ...]
    unruly: bool = False
    """Whether it may not stop, or may crash or print: a user's code, or a solver."""
    seconds: float = math.inf
    """The most that it may take, once it has started."""
    fresh: bool = False
    """Whether it needs a new process, so that no earlier job can sway its results."""
    foreign: bool = False
    """Whether it runs a user's code, so that even a new process must be a fork of the caller."""


@dataclass
class Ending(Generic[T]):
    """What a job yielded, and what cut it short, if anything did."""

    results: list[T] = field(default_factory=list)
    late: bool = False
    """It was stopped in the middle, as its time was up."""
    stuck: bool = False
    """It was late, and did not stop by itself, so that it had to be ended from outside."""
    died: str | None = None
    """What became of its process, such as "was killed by SIGSEGV"."""
    error: Exception | None = None
    """What it raised."""
    misplaced: str | None = None
    """Why it could not even start in another process."""
