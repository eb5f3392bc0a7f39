"""No noise, and a learner that ignores order and repeats: only the set of seen inputs matters.

Any sampling and test will do. This is also the path that a search takes on most tiny problems.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations
from math import prod

from otsproof.engine.counting.row_costs import Risk
from otsproof.engine.counting.whole_numbers import sampling_bits, weight_bits
from otsproof.engine.merging import Merging, may_merge
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import (
    OUT_OF_REACH,
    addition,
    binomial,
    capped,
    multiplication,
    reduction,
)
from otsproof.engine.seen_sets import Inputs
from otsproof.engine.table import loss_products, pays_by_row
from otsproof.model.core import Model
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner, expected_loss, is_bayes, is_gibbs
from otsproof.model.number_types import Num
from otsproof.model.numbers import integers, quick


def set_sizes(model: Model, sizes: Sequence[int]) -> Sequence[int]:
    return range(min(sizes[-1], len(model.support)) + 1) if model.design.repeats else sizes


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    if model.loss.is_log and not (is_bayes(learner) and model.well_specified):
        return False  # a cost may be infinite, and inclusion and exclusion subtracts costs
    return may_merge(model, [learner]) is Merging.REPEATS


def run(request: Request) -> list[Num]:
    model, learner, sizes, _ = request
    design, sampling = model.design, integers(model.sampling)[0]
    test = sampling if design.tests_as_sampled else integers(design.test_weights)[0]
    given = _cost_given_inputs(model, learner)
    tops: dict[Inputs, Num] = {}  # E(c | seen set)
    bottoms: dict[Inputs, int] = {}  # 1 if the set leaves a test point
    for k in set_sizes(model, sizes):
        for seen in combinations(model.support, k):
            asked = {
                q: w for q, w in enumerate(test) if w and not (design.off_training and q in seen)
            }
            tops[seen], bottoms[seen] = (given(seen, asked), 1) if asked else (0, 0)
    if not design.repeats:
        top, bottom = dict.fromkeys(sizes, mpq(0)), dict.fromkeys(sizes, 0)
        for seen, cost in tops.items():
            drawn = prod(sampling[x] for x in seen)
            top[len(seen)] += drawn * cost
            bottom[len(seen)] += drawn
        return [top[size] / bottom[size] for size in sizes]
    # P(exactly S is seen) = Σ over T ⊆ S of ±π(T)^m, so gather the terms of each π(T) once.
    for x in model.support:
        for seen in tops:
            if x in seen:
                without = tuple(other for other in seen if other != x)
                tops[without] -= tops[seen]
                bottoms[without] -= bottoms[seen]
    terms = [(sum(sampling[x] for x in seen), tops[seen], bottoms[seen]) for seen in tops]
    return [
        quick(sum(mass**m * top for mass, top, _ in terms))
        / sum(mass**m * bottom for mass, _, bottom in terms)
        for m in sizes
    ]


def _cost_given_inputs(model: Model, learner: Learner) -> Callable[[Inputs, dict[int, int]], Num]:
    """E(c | these inputs are seen), with test points asked in proportion to their weights."""
    nature, r = model.nature.listed(), model.r
    weights = integers(nature.weights)[0]
    words = [
        (int.from_bytes(f, "little"), f, weight)
        for f, weight in zip(nature.targets, weights, strict=True)
        if weight and isinstance(f, bytes)
    ]
    risk = Risk(model, learner) if pays_by_row(model, learner) else None
    scale = sum(weights) * (risk.scale if risk else 1)

    def given(seen: Inputs, asked: dict[int, int]) -> Num:
        mask, total = sum(255 << 8 * x for x in seen), 0
        fitting = defaultdict(list)
        for code, f, weight in words:
            fitting[code & mask].append((f, weight))
        for targets in fitting.values():
            for q, chance in asked.items():
                row = [0] * r
                for f, weight in targets:
                    row[f[q]] += weight
                if risk:
                    total += chance * risk.of(row)
                else:
                    d = tuple((x, targets[0][0][x]) for x in seen)
                    total += chance * quick(expected_loss(model, learner.guess(model, d, q), row))
        return quick(total) / (scale * sum(asked.values()))

    return given


CLOSER_FROM = 2000
"""Below this many microseconds, the length of the numbers is not worth a look."""


def seen_sets_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """For each set of inputs and test point: a pass over the targets, and a guess a labelling."""
    n, targets = len(model.support), capped(model.nature.count)
    total, sets = 20 + targets, 0
    for k in set_sizes(model, sizes):
        guess = 2 + loss_products(model) // 20
        if not pays_by_row(model, learner):
            guess = 10 + loss_products(model) + learner.effort(model, k)
        labellings = min(targets, model.r ** min(k, 64))
        powers = len(sizes) * (1 + sizes[-1] // 200)
        total += binomial(n, k) * (5 + model.n * (targets // 5 + 1 + guess * labellings) + powers)
        sets += binomial(n, k)
        if total > OUT_OF_REACH:
            return OUT_OF_REACH
    return total if total < CLOSER_FROM else total + _long_fractions(model, learner, sizes, sets)


def _long_fractions(model: Model, learner: Learner, sizes: Sequence[int], sets: int) -> float:
    """The part of that work that grows with the length of the fractions."""
    drawn = sampling_bits(model)
    bits = min(sets * drawn, 1.5 * 2 ** min(drawn, 64)) if model.design.off_training else drawn
    if is_gibbs(learner):  # the masses of the version spaces are the denominators
        mass = weight_bits(model)
        spaces = min(sets * model.nature.count, (model.r + 1) ** min(model.n, 64))
        bits += min(spaces * mass / 2, 2 ** min(mass, 64) / 2)
    rational_sum = 20 * addition(bits)
    if not model.design.repeats:
        return sets * rational_sum
    power = drawn * sizes[-1] / 2
    term = rational_sum + multiplication(power, power + bits) + reduction(min(power, bits)) / 4
    return sets * (len(sizes) + model.n / 2) * term + len(sizes) * reduction(power + bits)


def estimate(request: Request) -> Estimate:
    return Estimate(seen_sets_work(*request[:3]), 0)


PATH = Path("seen-sets", applies, estimate, run, log_loss=True)
