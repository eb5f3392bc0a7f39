"""Majority and anti-majority: only the count of each label in the training set matters.

Off the training set, a test point's chance depends on the sampling weight that is left unseen.
Where the size does not tell that, each entry of a series is a polynomial in it, packed in one
integer.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import prod
from typing import TypeAlias

from otsproof.engine.fast import misses
from otsproof.engine.fast.occupancy import sequences
from otsproof.engine.fast.votes import Ballot, Series, plus, scaled, times, urn
from otsproof.engine.fast.whole import is_listed, preferred_labels, targets_of
from otsproof.model.core import Model, per_model
from otsproof.model.gmp import comb, mpq, mpz, unpack
from otsproof.model.learners import Learner, Majority
from otsproof.model.number_types import Num

MAX_WEIGHT = 100_000

Kind: TypeAlias = tuple[int, int, int, int | None]
"""An input's label distribution, sampling weight and test weight, and the label that ties go to."""
Census: TypeAlias = frozenset[tuple[Kind, int]]
Vote: TypeAlias = tuple[list[Series], list[int], int | None]


def serves(model: Model, learner: Learner, sizes: Sequence[int]) -> bool:
    if type(learner) is not Majority or not is_listed(model):
        return False
    if misses.tracks_unseen(model) and sum(misses.sampling_weights(model)) > MAX_WEIGHT:
        return False
    return misses.by_mass(model) or model.labels_are_certain


@per_model
def censuses(model: Model) -> Counter[Census]:
    """The weight of the targets that have so many inputs of each kind."""
    rest = misses.sampling_weights(model), misses.test_weights(model), preferred_labels(model)
    found: Counter[Census] = Counter()
    for f, weight in targets_of(model).weights.items():
        found[frozenset(Counter(zip(f, *rest, strict=True)).items())] += weight
    return found


def costs(model: Model, learner: Learner, sizes: Sequence[int]) -> list[Num]:
    assert isinstance(learner, Majority)
    ballot = Ballot(model, learner.sign, sizes[-1])
    slot = _slot(model, ballot) if misses.tracks_unseen(model) else 0
    tops: Series = []
    bottoms: Series = []
    for census, weight in censuses(model).items():
        for vote in _votes(model, census, sizes[-1], slot):
            cost, mass = ballot.count(*vote)
            tops, bottoms = plus(tops, scaled(cost, weight)), plus(bottoms, scaled(mass, weight))

    def value(packed: Num) -> Num:
        by_unseen = enumerate(unpack(mpz(packed), slot)) if slot else [(1, packed)]
        return sum(mpq(weight, unseen) for unseen, weight in by_unseen if weight)

    return [ballot.losses.mean(value(tops[size]), value(bottoms[size])) for size in sizes]


def _slot(model: Model, ballot: Ballot) -> int:
    """Enough bits for the cost of all training sets of a size, with all their test points."""
    weights = misses.sampling_weights(model)
    sets = sum(weights) ** ballot.upto if model.design.repeats else prod(w + 1 for w in weights)
    most = max(map(max, ballot.losses.matrix)) + 1
    return int(sets * sum(weights) * censuses(model).total() * ballot.shares * most).bit_length()


def _votes(model: Model, census: Census, upto: int, slot: int) -> Iterator[Vote]:
    shows, labels = targets_of(model).shows, range(model.r)
    if misses.by_mass(model):
        drawn = (sum(shows[f][y] * w * k for (f, w, _, _), k in census) for y in labels)
        series = [urn(weight, 0, upto) for weight in drawn]
    else:
        series = [_of_label(model, census, y, None, upto, slot)[0] for y in labels]
    for preferred in {kind[3] for kind, _ in census}:
        asked = [(f, test * k) for (f, _, test, p), k in census if p == preferred]
        tested = [sum(shows[f][y] * weight for f, weight in asked) for y in labels]
        if not model.design.off_training:
            yield series, tested, preferred
            continue
        for y in (y for y in labels if tested[y]):
            marked = _of_label(model, census, y, preferred, upto, slot)[1]
            yield [*series[:y], marked, *series[y + 1 :]], list(shows[y]), preferred


def _of_label(
    model: Model, census: Census, label: int, preferred: int | None, upto: int, slot: int
) -> tuple[Series, Series]:
    """The series of a label's inputs; and the same, times the weight of those that are left
    unseen and send ties to `preferred`.
    """
    ordered, kinds = model.design.repeats, Counter[tuple[int, bool]]()
    for (y, weight, _, wanted), count in census:
        if y == label and weight:
            kinds[weight, wanted == preferred] += count
    plain: Series = [1]
    marked: Series = []
    for (weight, asked), count in kinds.items():
        if ordered:
            by_seen = [list(enumerate(ways)) for ways in sequences(count, upto)]
        else:
            by_seen = [[(k, comb(count, k))] for k in range(min(count, upto) + 1)]
        own, own_marked = [], []
        for size, sets in enumerate(by_seen):
            terms = [(count - k, ways << slot * weight * (count - k)) for k, ways in sets]
            own.append(weight**size * sum(term for _, term in terms))
            own_marked.append(weight ** (size + 1) * sum(left * term for left, term in terms))
        marked = times(marked, own, upto, ordered)
        if asked and model.design.off_training:
            marked = plus(marked, times(plain, own_marked, upto, ordered))
        plain = times(plain, own, upto, ordered)
    return plain, marked
