"""No noise, and a learner whose class holds the target: only the version space matters.

A version space is a bit mask: of the learner's hypotheses that fit the data, and above them, of
nature's targets that do. The event that the data leave it is a polynomial, as in `misses`. Inputs
that no hypothesis or target tells apart are taken together.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import mul

from otsproof.engine.counting import missed_sets
from otsproof.engine.counting.lattice import (
    MAX_WORDS,
    Lattice,
    denominator_bits,
    events_work,
    lattice_of,
    mask_work,
    split_by,
)
from otsproof.engine.counting.missed_sets import count_codes, means_work
from otsproof.engine.counting.whole_numbers import MAX_LABELS, least
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import (
    CALL,
    STEP,
    summing,
)
from otsproof.engine.seen_sets import (
    members,
    test_weights,
)
from otsproof.model.core import Model
from otsproof.model.gmp import mpq
from otsproof.model.learners import (
    Bayes,
    Gibbs,
    Learner,
    LeastTrainingLoss,
    MostProbableTarget,
    is_bayes,
)
from otsproof.model.number_types import Num
from otsproof.model.numbers import balanced_sum


def _weigher(weights: Sequence[int]) -> Callable[[int], int]:
    if set(weights) == {1}:
        return int.bit_count
    return cache(lambda mask: sum(map(weights.__getitem__, members(mask))))


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    if type(learner) is LeastTrainingLoss:
        words = len(learner.words(model))
    elif type(learner) in (Bayes, Gibbs, MostProbableTarget) and model.prior.on_functions:
        words = model.prior.count
    else:
        return False
    words = max(words, model.nature.count)
    few = words <= MAX_WORDS and words * model.n <= MAX_LABELS
    exact = model.noise is None and model.nature.on_functions
    return few and exact and lattice_of(model, learner).realisable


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


def _costs_of_fitting(lattice: Lattice) -> Iterator[tuple[int, Num]]:
    mass, model = _weigher(list(lattice.targets.values())), lattice.model
    asked, unseen = test_weights(model), missed_sets.unseen_marks(model)
    for column, inputs in lattice.columns.items() if any(lattice.floor) else ():
        cost = mpq(sum(map(mul, lattice.floor, map(mass, column.gives))))
        yield from ((unseen[q], asked[q] * cost) for q in inputs)


def _costs_above_fitting(lattice: Lattice, spaces: list[int]) -> dict[int, dict[int, int]]:
    """By denominator and space: over its targets and the test points that split it, all unseen."""
    model, shift, bayes = lattice.model, len(lattice.words), is_bayes(lattice.learner)
    believed, true = _weigher(lattice.weights), _weigher(list(lattice.targets.values()))
    asked, prices = test_weights(model), cache(lattice.prices)
    chosen = {space: lattice.chosen(space) for space in spaces}
    tops: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for column, inputs in lattice.columns.items():
        says, sides, gives, preferred = column
        weight, above = sum(asked[q] for q in inputs), prices(preferred)
        for space in split_by(sides, spaces) if weight else ():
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


def version_spaces_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """Each version space is tried at each column, and scored at those that split it."""
    lattice = lattice_of(model, learner)
    work, (spaces, split, _), terms = events_work(model, learner, sizes[-1])
    score = (1.5 + model.r * len(model.guesses) / 4) * CALL + 4 * model.r * mask_work(lattice)
    work += spaces * len(lattice.columns) * (1.5 * mask_work(lattice) + split * score)
    work += spaces * (terms * CALL + len(lattice.words) * STEP / 2)
    codes, bits = min(count_codes(model), spaces * terms), denominator_bits(lattice, spaces)
    return work + codes * summing(0, bits / 2) + means_work(model, sizes, codes, bits)


def estimate(request: Request) -> Estimate:
    return Estimate(version_spaces_work(*request[:3]), 0)


PATH = Path("version-spaces", applies, estimate, run, reading=20)
