"""No noise, and a learner that ignores order and repeats: only the set of seen inputs matters.

Any sampling and test will do. This is also the path that a search takes on most tiny problems.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations
from math import prod

from otsproof.engine.fast.risk import Risk
from otsproof.engine.merging import Merging, may_merge
from otsproof.engine.seen_sets import Inputs
from otsproof.engine.table import pays_by_row
from otsproof.model.core import Model
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner, expected_loss, is_bayes
from otsproof.model.number_types import Num
from otsproof.model.numbers import integers, quick


def set_sizes(model: Model, sizes: Sequence[int]) -> Sequence[int]:
    return range(min(sizes[-1], len(model.support)) + 1) if model.design.repeats else sizes


def serves(model: Model, learner: Learner, sizes: Sequence[int]) -> bool:
    if model.loss.is_log and not (is_bayes(learner) and model.well_specified):
        return False  # a cost may be infinite, and inclusion and exclusion subtracts costs
    return may_merge(model, [learner]) is Merging.REPEATS


def costs(model: Model, learner: Learner, sizes: Sequence[int]) -> list[Num]:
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
