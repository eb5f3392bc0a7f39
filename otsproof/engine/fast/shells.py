"""Nearest neighbours: around each test point, the inputs lie in shells of equally far ones.

For k = 1 the cost is that of the first shell that the training set does not miss. For larger k, on
distinct inputs, put each shell in a random order, as its ties are broken at random. The k-th
neighbour is then at some place i, and the voters' labels are hypergeometric.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import combinations_with_replacement, groupby, product
from math import comb, prod
from typing import TypeAlias

from otsproof.engine.fast import misses
from otsproof.engine.fast.whole import Losses, is_listed, least, preferred_labels, targets_of
from otsproof.model.core import Model
from otsproof.model.gmp import lcm, mpq
from otsproof.model.learners import Learner, Nearest
from otsproof.model.number_types import Num
from otsproof.model.numbers import dot

MAX_KINDS = 12
"""For k > 1, the most label distributions: the voters are counted by each."""
REMEMBERED = 2**14

Counts: TypeAlias = tuple[int, ...]
Price: TypeAlias = Callable[[tuple[int, ...], int, int | None], int]


def serves(model: Model, learner: Learner, sizes: Sequence[int]) -> bool:
    if type(learner) is not Nearest or not is_listed(model):
        return False
    level = len(set(misses.sampling_weights(model)) - {0}) == 1
    if learner.k == 1:
        return level or misses.by_mass(model)
    return level and not model.design.repeats and len(targets_of(model).shows) <= MAX_KINDS


def costs(model: Model, learner: Learner, sizes: Sequence[int]) -> list[Num]:
    assert isinstance(learner, Nearest)
    losses, (targets, shows) = Losses.of(model.label_losses), targets_of(model)
    shares = int(lcm(*range(1, model.r + 1)))
    price = cache(partial(_price, model, losses, shares))
    found = []
    for k, some in groupby(sizes, key=lambda size: min(size, learner.k)):
        if k == 0:
            terms = _no_neighbour(model, price)
        elif learner.k == 1:
            terms = _one_neighbour(model, price)
        else:
            terms = _neighbours(model, price, k, all_vote=k < learner.k)
        unit = shares * targets.total() * sum(shows[0]) ** (k + 1)
        found += [losses.mean(mean, unit) for mean in misses.means(model, terms, list(some))]
    return found


def _price(
    model: Model,
    losses: Losses,
    shares: int,
    voters: tuple[int, ...],
    tested: int,
    preferred: int | None,
) -> int:
    """The cost of a vote by inputs with these label distributions."""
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
    points = zip(range(model.n), misses.test_weights(model), preferred_labels(model), strict=True)
    return (point for point in points if point[1])


def _no_neighbour(model: Model, price: Price) -> misses.Terms:
    terms: dict[int, Num] = defaultdict(int)
    for q, asked, preferred in _test_points(model):
        cost = sum(w * price((), f[q], preferred) for f, w in targets_of(model).weights.items())
        terms[misses.unseen_marks(model)[q]] += asked * cost
    return terms


def _one_neighbour(model: Model, price: Price) -> misses.Terms:
    """The neighbour is drawn from its shell in proportion to the sampling."""
    marks, targets = misses.marks(model), targets_of(model).weights.items()
    sums: Counter[tuple[int, int]] = Counter()  # by the code of the nearer shells, and of this one
    for q, asked, _ in _test_points(model):
        nearer = misses.unseen_marks(model)[q]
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


def _neighbours(model: Model, price: Price, k: int, all_vote: bool) -> misses.Terms:
    """For training sets of k or more inputs. The voters are k seen among the first i places."""
    targets, shows = targets_of(model)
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
        """Of the label distributions: by their counts, and written out."""
        written = combinations_with_replacement(range(len(shows)), size)
        return [(tuple(map(each.count, range(len(shows)))), each) for each in written]

    @lru_cache(REMEMBERED)
    def picks(counts: Counts, size: int) -> list[tuple[tuple[int, ...], int]]:
        """Each multiset that so many of these inputs can have, with its number of ways."""
        found = ((each, prod(map(comb, counts, split))) for split, each in multisets(size))
        return [(each, ways) for each, ways in found if ways]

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
    for place, cost in by_place.items():  # v^(place − k) (1 − v)^k
        for j in range(k + 1):
            terms[model.design.off_training + place - k + j] += (-1) ** j * comb(k, j) * cost
    return terms
