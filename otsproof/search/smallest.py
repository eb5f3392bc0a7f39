"""Making a counterexample as small as possible: by shape, and then by total weight."""

import random
from collections.abc import Iterator
from dataclasses import replace
from math import gcd

from otsproof.conjectures.holes import Block, Point, roundings, total_weight
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.search import enumeration
from otsproof.search.evidence import Counterexample
from otsproof.search.rounds import OVERTIME, Rounds
from otsproof.search.runner import Deadline
from otsproof.search.tasks import ENUMERATION, Finding, job

# Amounts of work, in estimated microseconds.
SIMPLIFYING = 2_000_000
ENUMERATING = 8_000_000
SMALLER_SHAPES = 50_000
"""The work that batches get in each smaller shape, if not all below can be enumerated."""


def minimise(rounds: Rounds) -> None:
    """Simplify the best counterexample, look in smaller shapes, and enumerate all below it."""
    deadline = rounds.deadline
    if rounds.space.users_code:  # which may be slow, and must still be recomputed
        rounds.deadline = Deadline(deadline.left() / 2)
    try:
        _try_smaller_shapes(rounds)
        _enumerate_below(rounds)
    finally:
        rounds.deadline = deadline


def _try_smaller_shapes(rounds: Rounds) -> None:
    evidence, shape = rounds.evidence, None
    while (found := evidence.best) is not None and found.shape != shape:
        shape = found.shape
        budget = SIMPLIFYING // rounds.plans[shape].work
        simplifying = job(simplify, rounds.space, shape, found.point, budget)
        ending = rounds.runner.run(simplifying, rounds.deadline.extended(OVERTIME))
        if ending.error:
            raise ending.error
        if ending.results:
            evidence.best = found = replace(found, point=ending.results[-1])
        rounds.check_ending(ending)
        in_batches = SMALLER_SHAPES if not_enumerated(rounds, found) is None else 0
        rounds.execute(rounds.plan_round(max(1, min(rounds.level - 1, 2)), in_batches))


def _enumerate_below(rounds: Rounds) -> None:
    while (found := rounds.evidence.best) is not None and not rounds.deadline.passed():
        missing = not_enumerated(rounds, found)
        if not missing:
            return
        tasks = []
        for shape, count in missing.items():
            tasks += rounds.tasks(ENUMERATION, shape, count, random.Random())
        rounds.execute(tasks)
        batches_served = all(rounds.plans[task.shape].batched for task in tasks if task.batched)
        if rounds.evidence.best is found and batches_served:
            return


def not_enumerated(rounds: Rounds, found: Counterexample) -> dict[Shape, int] | None:
    """How many points below a counterexample each shape has left; None if they are too many."""
    missing, work = {}, 0
    for shape in rounds.space.shapes:
        if shape > found.shape:
            break
        if shape not in rounds.plans:
            return None
        done, case_work = rounds.evidence.coverage[shape].enumerated, rounds.plans[shape].work
        heaviest = total_weight(found.point) - (shape == found.shape)
        cap = done + ENUMERATING // case_work
        points = enumeration.points_up_to(rounds.space.blocks(shape), heaviest, cap)
        if points > done and heaviest >= 0:
            missing[shape] = points - done
            work += missing[shape] * case_work
    return missing if work <= ENUMERATING else None


def _variants(block: Block, weights: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Weights near these: in lowest terms, rounded, all lowered, or with one lowered."""
    if block.is_distribution:
        yield tuple(w // gcd(*weights) for w in weights)
    for scale in _scales(max(weights)):
        yield block.rounded(weights, scale)
    least = min(filter(None, weights), default=0)
    for cut in (least, least // 2, least // 10, 1):
        yield tuple(max(0, w - cut) for w in weights)
    for i, w in enumerate(weights):
        if w > 0:
            for smaller in sorted({0, 1, w // 2, w - w // 10, w - 1}):
                yield (*weights[:i], smaller, *weights[i + 1 :])


def _scales(largest: int) -> list[int]:
    return [*range(1, min(largest, 13)), *(2**k for k in range(4, largest.bit_length() - 1))][:60]


def _candidates(blocks: tuple[Block, ...], point: Point) -> Iterator[Point]:
    yield from roundings(blocks, point, _scales(max(map(max, point), default=0)))
    for i, block in enumerate(blocks):
        for variant in _variants(block, point[i]):
            if any(variant) or not block.is_distribution:
                yield (*point[:i], variant, *point[i + 1 :])


def simplify(
    space: Space, shape: Shape, point: Point, budget: int, deadline: Deadline
) -> Iterator[Point]:
    """Yield counterexamples of ever smaller total weight, trying at most `budget` points."""
    tried = {point}
    while True:
        for candidate in _candidates(space.blocks(shape), point):
            if len(tried) > budget or deadline.passed():
                return
            if total_weight(candidate) < total_weight(point) and candidate not in tried:
                tried.add(candidate)
                if Finding(shape).refutes(space, candidate):
                    yield (point := candidate)
                    break
        else:
            return
