"""Nearest neighbours: around each test point, the inputs lie in shells of equally far ones.

For k = 1 the cost is that of the first shell that the training set does not miss. For larger k, on
distinct inputs, put each shell in a random order, as its ties are broken at random. The k-th
neighbour is then at some place i, and the voters' labels are hypergeometric.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import combinations_with_replacement, groupby, product
from math import comb, prod
from typing import TypeAlias

from otsproof.engine.counting import missed_sets
from otsproof.engine.counting.missed_sets import means_memory, means_work
from otsproof.engine.counting.whole_numbers import (
    Losses,
    is_listed,
    least,
    listing_memory,
    preferred_labels,
    targets_of,
)
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import CALL, ITEM, binomial, capped
from otsproof.engine.seen_sets import sampling_weights, test_weights
from otsproof.model.core import Model
from otsproof.model.gmp import lcm, mpq
from otsproof.model.learners import Nearest
from otsproof.model.number_types import Num
from otsproof.model.numbers import dot

MAX_KINDS = 12
"""For k > 1, the most label distributions: the voters are counted by each."""
CACHE_SIZE = 2**14

Counts: TypeAlias = tuple[int, ...]
"""How many inputs have each label distribution."""
Price: TypeAlias = Callable[[tuple[int, ...], int, int | None], int]
"""`_price`, as a function of its last three arguments."""


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    if type(learner) is not Nearest or not is_listed(model):
        return False
    uniform = len(set(sampling_weights(model)) - {0}) == 1
    if learner.k == 1:
        return uniform or missed_sets.mass_suffices(model)
    if model.is_regression:  # the neighbours do not vote
        return False
    return uniform and not model.design.repeats and len(targets_of(model).shows) <= MAX_KINDS


def run(request: Request) -> list[Num]:
    model, learner, sizes, _ = request
    assert isinstance(learner, Nearest)
    losses, (targets, shows) = Losses.of(model.label_losses), targets_of(model)
    shares = int(lcm(*range(1, model.r + 1)))
    price = cache(partial(_price, model, losses, shares))
    found: list[Num] = []
    for k, some in groupby(sizes, key=lambda size: min(size, learner.k)):
        if k == 0:
            terms = _no_neighbour(model, price)
        elif learner.k == 1:
            terms = _one_neighbour(model, price)
        else:
            terms = _neighbours(model, price, k, all_vote=k < learner.k)
        unit = shares * targets.total() * sum(shows[0]) ** (k + 1)
        found += [losses.mean(mean, unit) for mean in missed_sets.means(model, terms, list(some))]
    return found


def _price(
    model: Model,
    losses: Losses,
    shares: int,
    voters: tuple[int, ...],
    tested: int,
    preferred: int | None,
) -> int:
    """The cost of a vote, given the label distributions of the voters and of the test point."""
    shows, total = targets_of(model).shows, 0
    possible = [[(y, p) for y, p in enumerate(shows[voter]) if p] for voter in voters]
    for shown in product(*possible):
        counts = Counter(y for y, _ in shown)
        won = least([-counts[y] for y in range(model.r)], model.ties, preferred)
        cost = sum(dot(losses.matrix[g], shows[tested]) for g in won)
        total += prod(p for _, p in shown) * cost * (shares // len(won))
    return total


def _shells(model: Model, q: int, all_vote: bool = False) -> list[list[int]]:
    """The inputs that can be in a training set that is tested at q, from the nearest."""
    inputs = [x for x in model.support if x != q or not model.design.off_training]
    if all_vote:
        return [inputs]
    by_distance = defaultdict(list)
    for x in inputs:
        by_distance[model.inputs.squared_distance(x, q)].append(x)
    return [by_distance[distance] for distance in sorted(by_distance)]


def _test_points(model: Model) -> Iterator[tuple[int, int, int | None]]:
    """Each input that can be tested, with its test weight and the label that wins a tie there."""
    points = zip(range(model.n), test_weights(model), preferred_labels(model), strict=True)
    return (point for point in points if point[1])


def _no_neighbour(model: Model, price: Price) -> missed_sets.MissPolynomial:
    """The cost on an empty training set."""
    terms: dict[int, Num] = defaultdict(int)
    for q, asked, preferred in _test_points(model):
        cost = sum(w * price((), f[q], preferred) for f, w in targets_of(model).weights.items())
        terms[missed_sets.unseen_marks(model)[q]] += asked * cost
    return terms


def _one_neighbour(model: Model, price: Price) -> missed_sets.MissPolynomial:
    """The cost of one neighbour, which is drawn from its shell in proportion to the sampling."""
    marks, targets = missed_sets.marks(model), targets_of(model).weights.items()
    sums: Counter[tuple[int, int]] = Counter()  # by the code of the nearer shells, and of this one
    for q, asked, _ in _test_points(model):
        nearer = missed_sets.unseen_marks(model)[q]
        for shell in _shells(model, q):
            mark = cost = 0
            for x in shell:
                mark += marks[x]
                for f, weight in targets:
                    cost += marks[x] * weight * price((f[x],), f[q], None)
            sums[nearer, mark] += asked * cost
            nearer += mark
    terms: dict[int, Num] = defaultdict(int)
    for (nearer, mark), cost in sums.items():
        terms[nearer] += mpq(cost, mark)
        terms[nearer + mark] -= mpq(cost, mark)
    return terms


def _neighbours(model: Model, price: Price, k: int, all_vote: bool) -> missed_sets.MissPolynomial:
    """The cost on k or more inputs. The voters are the k seen among the first i places."""
    targets, shows = targets_of(model)
    # By the nearer shells, the last shell, the test point's distribution, and its tie rule.
    cases: Counter[tuple[Counts, Counts, int, int | None]] = Counter()
    for q, asked, preferred in _test_points(model):
        shells = _shells(model, q, all_vote)
        for f, weight in targets.items():
            nearer = (0,) * len(shows)
            for shell in shells:
                counts = [0] * len(shows)
                for x in shell:
                    counts[f[x]] += 1
                cases[nearer, tuple(counts), f[q], preferred] += asked * weight
                nearer = tuple(map(int.__add__, nearer, counts))

    @cache
    def multisets(size: int) -> list[tuple[Counts, tuple[int, ...]]]:
        """The multisets of label distributions of this size: as counts, and written out."""
        written = combinations_with_replacement(range(len(shows)), size)
        return [(tuple(map(each.count, range(len(shows)))), each) for each in written]

    @lru_cache(CACHE_SIZE)
    def picks(counts: Counts, size: int) -> list[tuple[tuple[int, ...], int]]:
        """Each multiset that so many of these inputs can have, with its number of ways."""
        found = ((each, prod(map(comb, counts, split))) for split, each in multisets(size))
        return [(each, ways) for each, ways in found if ways]

    # By the inputs of the nearer shells, the inputs of the last shell, and the voters from it.
    sums: Counter[tuple[int, int, int]] = Counter()
    for (nearer, border, tested, preferred), weight in cases.items():
        for taken in range(max(1, k - sum(nearer)), min(k, sum(border)) + 1):
            sums[sum(nearer), sum(border), taken] += weight * sum(
                ways * more * price(inner + outer, tested, preferred)
                for inner, ways in picks(nearer, k - taken)
                for outer, more in picks(border, taken)
            )
    by_place: dict[int, Num] = defaultdict(int)
    for (before, size, taken), cost in sums.items():
        each = mpq(cost, comb(size, taken))
        for place in range(taken, size + 1):
            by_place[before + place] += each * comb(place - 1, taken - 1)
    terms: dict[int, Num] = defaultdict(int)
    for place, total in by_place.items():  # v^(place − k) (1 − v)^k
        for j in range(k + 1):
            terms[model.design.off_training + place - k + j] += (-1) ** j * comb(k, j) * total
    return terms


def estimate(request: Request) -> Estimate:
    """A distance for each two inputs, and at worst a shell; then the ways to pick the voters."""
    model, learner, sizes, _ = request
    assert isinstance(learner, Nearest)
    (weights, shows), point = targets_of(model), model.inputs.values[0]
    k, kinds, targets = min(learner.k, sizes[-1]), len(shows), len(weights)
    pairs = sum(map(bool, test_weights(model))) * len(model.support)
    features = len(point) if isinstance(point, tuple) else 1
    labels = max(sum(map(bool, row)) for row in shows)
    prices = min(binomial(k + kinds, k) * kinds * (k + 1), pairs * targets * capped(kinds**k))
    calls = (k + 1) * model.n * (targets + 20) + prices * capped(labels**k) * (5 + model.r / 2)
    time, cases = means_work(model, sizes, pairs, 60), 0.0
    if k > 0:
        calls += pairs * (3 + features / 8 + targets)
    if k > 1:
        cases = min(pairs * targets, binomial(model.n + kinds, kinds) * kinds**2 / 4)
        calls += cases * (3 + binomial(k + kinds - 2, k - 1) * (1.5 + kinds / 2))
        calls += k * (pairs / 3 + 3 * model.n * k)
        time += (k - 1) * means_work(model, [k], model.n, 60)
    memory = listing_memory(model) + (prices + cases / 2) * ITEM
    return Estimate(time + calls * CALL, memory + means_memory(model, sizes, pairs, 60))


PATH = Path("shells", applies, estimate, run, reading=1)
