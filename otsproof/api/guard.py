"""Refuse work that is out of reach, and say what would fit."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from functools import partial

from otsproof.engine.prices import OUT_OF_REACH
from otsproof.language.evaluation import MAX_SIZE
from otsproof.model.callables import Foreign
from otsproof.model.errors import InputError, LimitError, at
from otsproof.model.learners import Learner
from otsproof.model.numbers import whole

MAX_SECONDS = 180
AT_A_POINT = "numbers are far quicker than formulas, so give each parameter a value with --at"
_PROMISES = {
    "ignores_order": "the order of the pairs makes",
    "ignores_repeats": "order and repeats make",
}

Learners = Mapping[str, Learner]
Work = Callable[[Learners, int], int]
"""The estimated microseconds that a whole job takes, with these learners and at a size."""


def checked_size(name: str, value: object) -> int:
    with at(name):
        if (size := whole(value)) > MAX_SIZE:
            raise LimitError(f"a size may be at most {MAX_SIZE}")
    return size


def fits(microseconds: float) -> bool:
    return microseconds <= MAX_SECONDS * 10**6


def largest_fitting(work: Callable[[int], int], upto: int, seconds: float) -> int:
    """The largest size within the time, or −1."""
    return bisect_right(range(upto + 1), seconds * 10**6, key=work) - 1


def duration(microseconds: int) -> str:
    seconds = microseconds // 10**6
    if microseconds >= OUT_OF_REACH:
        return "thousands of years"
    units = (("years", 31_536_000), ("days", 86_400), ("hours", 3600), ("minutes", 60))
    return next(
        (f"about {seconds // s} {unit}" for unit, s in units if seconds >= 2 * s),
        f"about {seconds} s",
    )


def refusal(what: str, how_long: str, ways: Iterable[str]) -> LimitError:
    advice = "; ".join([*ways, "to insist, use --force (in Python, force=True)"])
    return LimitError(
        f"{what} would take {how_long}, and the limit is {MAX_SECONDS} s. "
        f"{advice[0].upper()}{advice[1:]}"
    )


def smaller_size(fitting: int, start: int = 0) -> str:
    if fitting >= start:
        return f"the largest size that fits is {fitting}"
    return f"no size from {start} on fits" if start else "no size fits"


def ways_to_fit(work: Work, learners: Learners, size: int, start: int = 0) -> Iterator[str]:
    """What would work for a job that is out of reach. Each is said only if its estimate fits."""
    reach = largest_fitting(partial(work, learners), size - 1, MAX_SECONDS)
    yield smaller_size(reach, start)
    for promise, meaning in _PROMISES.items():
        names = [
            name
            for name, each in learners.items()
            if isinstance(each, Foreign)
            and promise in each.can_declare
            and not getattr(each, promise)
        ]
        declared = {**learners, **{name: _declared(learners[name], promise) for name in names}}
        if names and (more := largest_fitting(partial(work, declared), size, MAX_SECONDS)) > max(
            reach, start - 1
        ):
            reach = more
            yield (
                f"if {meaning} no difference to {' and '.join(names)}, declare {promise}, "
                f"and size {more} fits"
            )
    quick = {name: each for name, each in learners.items() if fits(work({name: each}, size))}
    if quick and len(learners) > 1:
        alone = "" if fits(work(quick, size)) else ", one at a time"
        yield f"size {size} fits with only {' and '.join(quick)}{alone} (--learner)"


def _declared(learner: Learner, promise: str) -> Learner:
    declared = copy(learner)
    vars(declared).update({"ignores_order": True, promise: True})
    return declared


def needs_numbers(problem_has_parameters: object, what: str) -> None:
    if problem_has_parameters:
        raise InputError(
            f"{what} needs numbers, not [parameters]; give each one a value, with --at or .at()"
        )
