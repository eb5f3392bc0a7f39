"""The memoriser: only the labels seen at the test point matter, so take one input at a time.

In a table, the rows with the test point's features are its voters too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from math import log2
from typing import NamedTuple, TypeAlias

from otsproof.engine.counting import missed_sets
from otsproof.engine.counting.missed_sets import means_work
from otsproof.engine.counting.votes import Ballot, ballot_work, plus, scaled, urn
from otsproof.engine.counting.whole_numbers import is_listed, preferred_labels, targets_of
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.paths.conjugate import binomial_means
from otsproof.engine.prices import (
    CALL,
    STEP,
    addition,
    reduction,
)
from otsproof.engine.seen_sets import (
    test_weights,
    total_mass,
)
from otsproof.model.core import Model, per_model
from otsproof.model.gmp import comb, mpq, mpz
from otsproof.model.learners import Learner, Memoriser
from otsproof.model.number_types import Num
from otsproof.model.numbers import dot, integers
from otsproof.model.priors import Dirichlet, Radial, identity

Marginal: TypeAlias = frozenset[tuple[tuple[int, ...], int]]
Voters: TypeAlias = tuple[int, int]
"""How many inputs vote, and the mark of each. Where repeats count, they are taken as one input."""


class Case(NamedTuple):
    """A test point under a target."""

    voters: tuple[int, ...]
    """The weight of each label among the voters."""
    tested: tuple[int, ...]
    """The weight of each label at the test point."""
    preferred: int | None


def counts_repeats(model: Model) -> bool:
    """Whether it matters how often an input is drawn."""
    if model.inputs.has_equal_values:
        return model.design.repeats
    return missed_sets.by_mass(model) and not model.labels_are_certain


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    if type(learner) is not Memoriser:
        return False
    if not model.inputs.has_equal_values:
        return isinstance(model.nature, Dirichlet | Radial) or is_listed(model)
    by_sets = not model.design.repeats and model.labels_are_certain and model.uniform_sampling
    return is_listed(model) and (by_sets or missed_sets.by_mass(model))


@per_model
def cases(model: Model) -> dict[Case, Counter[Voters]]:
    """The weight of each case, by its voters."""
    found: dict[Case, Counter[Voters]] = defaultdict(Counter)
    each = _among_rows(model) if model.inputs.has_equal_values else _alone(model)
    for case, voters, weight in each:
        if weight:
            found[case][voters] += weight
    return found


def _alone(model: Model) -> Iterator[tuple[Case, Voters, int]]:
    asked: dict[Marginal, Counter[tuple[int | None, int]]] = defaultdict(Counter)
    columns = preferred_labels(model), missed_sets.marks(model), test_weights(model)
    for marginal, preferred, mark, weight in zip(_marginals(model), *columns, strict=True):
        asked[marginal][preferred, mark] += weight
    count = 0 if model.design.off_training else 1
    for marginal, points in asked.items():
        for (shown, chance), ((preferred, mark), weight) in product(marginal, points.items()):
            yield Case(shown, shown, preferred), (count, mark), chance * weight


def _among_rows(model: Model) -> Iterator[tuple[Case, Voters, int]]:
    marks, asked, preferred = (
        missed_sets.marks(model),
        test_weights(model),
        preferred_labels(model),
    )
    groups, (targets, shows) = defaultdict(list), targets_of(model)
    for x, first in enumerate(model.inputs.first_alike):
        groups[first].append(x)
    itself = int(model.design.off_training)  # then the test point has no vote
    for (f, weight), group in product(targets.items(), groups.values()):
        drawn = [marks[x] for x in group]
        labels = [dot(drawn, (shows[f[x]][y] for x in group)) for y in range(model.r)]
        voters = (1, sum(drawn)) if model.design.repeats else (len(group) - itself, 1)
        for q in group:
            others = tuple(a - itself * b for a, b in zip(labels, shows[f[q]], strict=True))
            yield Case(others, shows[f[q]], preferred[q]), voters, weight * asked[q]


def _marginals(model: Model) -> Iterable[Marginal]:
    """At each input, the weight of each label distribution, or of a Dirichlet's alpha."""
    nature = model.nature
    if isinstance(nature, Dirichlet):
        return [frozenset([(tuple(integers(nature.alpha)[0]), 1)])] * model.n
    if isinstance(nature, Radial):
        return _radial_marginals(model, nature)
    targets, shows = targets_of(model)
    return (
        _gathered(map(shows.__getitem__, column), targets.values())
        for column in zip(*targets, strict=True)
    )


def _radial_marginals(model: Model, nature: Radial) -> Iterator[Marginal]:
    n, r, weights = model.n, model.r, integers(nature.weights)[0]
    shell, on_center, off_center = 1, 0, 0
    for k in range(n):  # so many of the other inputs differ from the center
        on_center += shell * weights[k]
        off_center += shell * weights[k + 1]
        shell = shell * (n - 1 - k) * (r - 1) // (k + 1)
    known: dict[tuple[int, int], Marginal] = {}
    for center, channel in zip(nature.center, model.noise or [identity(r)] * n, strict=True):
        if (key := (center, id(channel))) not in known:
            chances = (on_center if y == center else off_center for y in range(r))
            known[key] = _gathered((tuple(integers(row)[0]) for row in channel), chances)
        yield known[key]


def _gathered(rows: Iterable[tuple[int, ...]], weights: Iterable[int]) -> Marginal:
    found: dict[tuple[int, ...], int] = defaultdict(int)
    for row, weight in zip(rows, weights, strict=True):
        found[row] += weight
    return frozenset(found.items())


def most_voters(model: Model, case: Case, size: int) -> int:
    return size if counts_repeats(model) else max(count for count, _ in cases(model)[case])


def run(request: Request) -> list[Num]:
    model, _, sizes, _ = request
    by_voters: dict[Voters, list[Num]] = defaultdict(list)
    for case, weights in cases(model).items():
        means = _means(model, case, most_voters(model, case, sizes[-1]))
        for key, weight in weights.items():
            by_voters[key] = plus(by_voters[key], scaled(means, weight))
    total = sum(weights.total() for weights in cases(model).values())
    if counts_repeats(model):
        mass, curve = sum(missed_sets.marks(model)), list[Num]()
        for (_, mark), means in by_voters.items():
            curve = plus(curve, binomial_means(integers(means, mpz), mpq(mark, mass)))
        return [curve[size] / total for size in sizes]
    terms: dict[int, Num] = defaultdict(int)
    for (count, mark), means in by_voters.items():
        means = means[count::-1]  # by the voters that are missed, whose differences give powers
        for missed in range(count + 1):
            terms[(missed + model.design.off_training) * mark] += comb(count, missed) * means[0]
            means = [b - a for a, b in pairwise(means)]
    asked = sum(test_weights(model))
    return [mean * asked / total for mean in missed_sets.means(model, terms, sizes)]


def _means(model: Model, case: Case, most: int) -> list[Num]:
    """The expected cost after 0, 1, …, `most` votes."""
    ballot, (voters, tested, preferred) = Ballot(model, 1, most), case
    if isinstance(model.nature, Dirichlet):  # the test label is the first draw from the urn
        step = integers(model.nature.alpha)[1]
        votes = []
        for unit, weight in zip(identity(model.r), tested, strict=True):
            series = [urn(a + step * e, step, most) for a, e in zip(voters, unit, strict=True)]
            votes.append((series, [weight * e for e in unit]))
    elif model.inputs.has_equal_values and not model.design.repeats:
        votes = [([[comb(a, k) for k in range(a + 1)] for a in voters], list(tested))]
    else:
        votes = [([urn(a, 0, most) for a in voters], list(tested))]
    tops: list[Num] = []
    bottoms: list[Num] = []
    for series, row in votes:
        cost, mass = ballot.count(series, row, preferred)
        tops, bottoms = plus(tops, cost), plus(bottoms, mass)
    return [ballot.losses.mean(a, b or 1) for a, b in zip(tops, bottoms, strict=True)]


def one_input_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """A ballot for each case; then a binomial mixture for each sampling weight, or a polynomial."""
    found, m = cases(model), sizes[-1]
    runs, work, longest = model.r if isinstance(model.nature, Dirichlet) else 1, 0.0, 1.0
    some = list(found)[:: len(found) // 20 + 1]
    for case in some:
        most = most_voters(model, case, m)
        bits = most * log2(sum(case.voters) + 1 + (most if runs > 1 else 0))
        lengths, longest = [most + 1 if a else 1 for a in case.voters], max(longest, bits)
        work += runs * ballot_work(model, 1, lengths, most, bits * 0.7)
        work += (most + 1) * (3 * CALL + 2 * reduction(bits / 2))
    work *= len(found) / len(some)
    keys = {key for weights in found.values() for key in weights}
    if not counts_repeats(model):
        work += sum((count + 1) ** 2 for count, _ in keys) * CALL
        return work + means_work(model, sizes, sum(count + 1 for count, _ in keys), longest)
    bits = longest + m * log2(total_mass(model) + 1) / 2
    return work + len(keys) * m * (m / 2 * (3 * STEP + 4 * addition(bits)) + 3 * reduction(bits))


def estimate(request: Request) -> Estimate:
    return Estimate(one_input_work(*request[:3]), 0)


PATH = Path("one-input", applies, estimate, run)
