"""No noise, and a learner whose class holds the target: only the version space matters.

The cost is that of a hypothesis that fits the label, plus an excess at the test points that split
the version space. Those points are all unseen. `counting.lattice` lists the version spaces.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from operator import mul

from otsproof.engine.counting import missed_sets
from otsproof.engine.counting.lattice import (
    Lattice,
    has_lattice,
    lattice_of,
    lattice_size,
    mask_work,
    split_by,
)
from otsproof.engine.counting.missed_sets import count_codes, means_memory, means_work
from otsproof.engine.counting.whole_numbers import least
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import CALL, STEP, summing
from otsproof.engine.seen_sets import members, test_weights
from otsproof.model.core import Model
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner, is_bayes
from otsproof.model.number_types import Num
from otsproof.model.numbers import balanced_sum


def _weigher(weights: Sequence[int]) -> Callable[[int], int]:
    """A function that gives the total weight of a bit mask."""
    if set(weights) == {1}:
        return int.bit_count
    return cache(lambda mask: sum(map(weights.__getitem__, members(mask))))


def applies(request: Request) -> bool:
    return has_lattice(request.model, request.learner)


def run(request: Request) -> list[Num]:
    model, learner, sizes, _ = request
    return missed_sets.means(model, cost_terms(model, learner, sizes[-1]), sizes)


def cost_terms(model: Model, learner: Learner, most: int) -> missed_sets.MissPolynomial:
    """Σ test weight · cost, for up to `most` pairs. From n pairs on, it holds at every size."""
    lattice = lattice_of(model, learner)
    events, parts = lattice.events(most), defaultdict(list)
    for bottom, tops in _costs_above_fitting(lattice, list(events)).items():
        sums: dict[int, int] = defaultdict(int)
        for space, top in tops.items():
            for code, c in events[space].items():
                sums[code] += c * top
        for code, top in sums.items():
            parts[code].append(mpq(top, bottom))
    for code, cost in _costs_of_fitting(lattice):
        parts[code].append(cost)
    total = sum(lattice.targets.values()) * lattice.scale
    return {code: balanced_sum(each) / total for code, each in parts.items()}


def _costs_of_fitting(lattice: Lattice) -> Iterator[tuple[int, Fraction]]:
    """The terms of what a hypothesis pays even where it fits the label."""
    if not any(lattice.floor):
        return
    mass, model = _weigher(list(lattice.targets.values())), lattice.model
    asked, unseen = test_weights(model), missed_sets.unseen_marks(model)
    for column, inputs in lattice.columns.items():
        cost = mpq(sum(map(mul, lattice.floor, map(mass, column.gives))))
        yield from ((unseen[q], asked[q] * cost) for q in inputs)


def _costs_above_fitting(lattice: Lattice, spaces: list[int]) -> dict[int, dict[int, int]]:
    """By denominator and version space: the excess, summed over its targets and test points."""
    model, shift, bayes = lattice.model, len(lattice.words), is_bayes(lattice.learner)
    believed, true = _weigher(lattice.weights), _weigher(list(lattice.targets.values()))
    asked, prices = test_weights(model), cache(lattice.prices)
    chosen = {space: lattice.chosen(space) for space in spaces}
    tops: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for column, inputs in lattice.columns.items():
        says, sides, gives, preferred = column
        weight, above = sum(asked[q] for q in inputs), prices(preferred)
        if weight == 0:
            continue
        for space in split_by(sides, spaces):
            alive = space >> shift
            truth = [true(alive & targets) for targets in gives]
            risks = [sum(map(mul, losses, truth)) for losses in above]
            if bayes and model.truth is None:
                tops[1][space] += weight * min(risks)
                continue
            row = [believed(chosen[space] & hypotheses) for hypotheses in says]
            if bayes:
                expected = [sum(map(mul, losses, row)) for losses in above]
                guesses = least(expected, model.ties, preferred)
                row = [int(g in guesses) for g in range(len(above))]
            tops[sum(row)][space] += weight * sum(map(mul, row, risks))
    return tops


def estimate(request: Request) -> Estimate:
    """Each version space is tried at each column, and scored at those that split it."""
    model, learner, sizes, _ = request
    lattice = lattice_of(model, learner)
    size, mask = lattice_size(lattice, sizes[-1]), mask_work(lattice)
    score = (1.5 + model.r * len(model.guesses) / 4) * CALL + 4 * model.r * mask
    each_space = len(lattice.columns) * (1.5 * mask + size.split * score)
    each_space += size.terms * CALL + len(lattice.words) * STEP / 2
    terms = min(count_codes(model), size.spaces * size.terms)
    time = size.microseconds + size.spaces * each_space + terms * summing(0, size.bits / 2)
    return Estimate(
        time + means_work(model, sizes, terms, size.bits),
        size.bytes + means_memory(model, sizes, terms, size.bits),
    )


PATH = Path("version-spaces", applies, estimate, run, reading=20)
