"""Hypothesis strategies, for testing your own learners on generated problems."""

from typing import Any

from hypothesis.strategies import SearchStrategy

from otsproof.conjectures.reading import problem_in
from otsproof.formats.problem import Problem
from otsproof.formats.validation import tidy
from otsproof.search.generators import instances

__all__ = ["problems"]


def problems(**keys: Any) -> SearchStrategy[Problem]:
    """Problems that fill the holes of a conjecture with these keys, and meet its assumptions.

    `inputs` is "1..4" unless given, and a `claim` is ignored. The manual lists the holes that only
    this function has.

    >>> from hypothesis import find
    >>> find(problems(inputs="2..3", noise="0..1/2", test="iid"), lambda problem: True)
    Problem(inputs=2, test='iid')
    """
    keys = {"inputs": "1..4"} | tidy(keys)
    return instances(**keys).map(lambda case: problem_in(case, keys.get("learners")))
