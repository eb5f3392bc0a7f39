"""What a rung of the ladder is asked to do, and what it reports."""

import math
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, TypeAlias, TypeVar

from otsproof.conjectures import sizes
from otsproof.conjectures.holes import Point
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.language.evaluation import Instance
from otsproof.model.reals import Unsettled
from otsproof.search.runner import Deadline, Ending, Job

T = TypeVar("T")
LAST_CALL = 0.5
"""For so many seconds past a deadline, a user's learner may be asked on, to finish a case."""
Word: TypeAlias = Literal["holds", "vacuous"]
"""What is said of a whole shape: it has cases and none fails, or it has none."""
RANDOM = "random batches"
UNSETTLED = (
    "two values in some case were not seen to be equal, and intervals could not part them; "
    "that case counts neither for the claim nor against it"
)


@dataclass(frozen=True)
class Task:
    """A piece of work that can run anywhere, and again if its worker is lost."""

    rung: str
    shapes: tuple[Shape, ...]
    budget: int
    """How many points to try; for the solver, how hard to try."""
    start: int = 0
    """Where enumeration starts, or a seed."""
    points: tuple[Point, ...] = ()
    """Those that a cross-check tries."""
    batched: bool = False
    """Whether its points are judged by a circuit, many at once."""
    before: int = 0
    """How many random points have been drawn in the shape."""
    singly: int = sizes.FOR_SINGLE_SIZES
    """In a tail, the work that a problem with no closed form gets for its growing sizes."""


@dataclass
class Finding:
    """What a task found in one shape."""

    shape: Shape
    tried: int = 0
    met: int = 0
    """How many cases met the assumptions."""
    counterexample: Point | None = None
    word: Word | None = None
    doubt: str | None = None
    """Why the claim may well fail here, though no counterexample can be shown."""
    answers: dict[Point, bool | None] = field(default_factory=dict)
    """A cross-check's answer at each of its points."""
    work: float = 0
    """That of its batches, or of its ways through all sizes, in counted microseconds."""
    closest: float = math.inf
    """The least margin that optimisation reached."""
    unbatched: bool = False
    """Whether batches turned out not to serve here."""
    disputed: bool = False
    """Whether that is because the exact judge differed on a point."""
    singly: int = sizes.FOR_SINGLE_SIZES
    stops: dict[int, str] = field(default_factory=dict)
    """In a tail: each size at which some problem was left, with why it has no closed form."""

    def test(self, space: Space, point: Point) -> bool:
        """Judge a point exactly, and say whether it is a counterexample."""
        return self.count(point, self.judge(space, space.at_point(self.shape, point)))

    def judge(self, space: Space, case: Instance) -> bool | None:
        """A case whose comparison is unsettled counts neither way, and leaves a doubt."""
        if space.is_tail(self.shape) and case.model.engine == "auto":
            found = space.reach(case, self.singly)
            self.work += found.work
            self.stops |= {} if found.stopped is None else {found.stopped: found.why}
            return found.answer
        try:
            return space.judge(case)
        except Unsettled:
            self.doubt = UNSETTLED
            return None

    def count(self, point: Point, answer: bool | None) -> bool:
        self.met += answer is not None
        if answer is False:
            self.counterexample = point
        return answer is False


def weight(point: Point) -> int:
    return sum(map(sum, point))


def job(work: Callable[..., Iterator[T]], space: Space, *arguments: Any, **options: Any) -> Job[T]:
    """`work(space, *arguments, deadline)`. With a user's code in it, it is isolated."""
    made = Job[T](_keeping_time, (work, space, *arguments), **options)
    return replace(made, isolated=True, runs_users_code=True) if space.users_code else made


def _keeping_time(work: Callable[..., Iterator[T]], space: Space, *arguments: Any) -> Iterator[T]:
    """The clock is read before each call of a user's learner, as one case may make very many."""
    if space.in_python:
        limit: Deadline = arguments[-1].extended(LAST_CALL)
        space = space.with_learners({k: _timed(v, limit) for k, v in space.in_python.items()})
    return work(space, *arguments)


def _timed(learner: Any, limit: Deadline) -> Any:
    def answer(ask: Callable[..., object], *question: object) -> object:
        limit.check()
        return ask(*question)

    timed = copy(learner)
    timed.answer = partial(answer, learner.answer)
    return timed


def trouble(ending: Ending[Any], who: str) -> str | None:
    """Why a job gave no result, or None if it did. An error of its own is raised."""
    if isinstance(ending.error, ImportError):
        return f"{who} needs {ending.error.name or ending.error}, which cannot be imported"
    if ending.error:
        raise ending.error
    if ending.results:
        return None
    if ending.died:
        return f"{who} died: its process {ending.died}"
    return f"{who} ran out of time; allow more seconds"
