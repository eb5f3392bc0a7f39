"""Work on a conjecture, as a job for the runner."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from otsproof.conjectures.space import Space
from otsproof.search.runner import Deadline, Ending, Job

T = TypeVar("T")
LAST_CALL = 0.5
"""For so many seconds past a deadline, a user's learner may be asked on, to finish a case."""


def job(work: Callable[..., Iterator[T]], space: Space, *arguments: Any, **options: Any) -> Job[T]:
    """`work(space, *arguments, deadline)`. With a user's code in it, it is unruly."""
    made = Job[T](_keeping_time, (work, space, *arguments), **options)
    return replace(made, unruly=True, foreign=True) if space.users_code else made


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
