"""Majority and anti-majority: only the count of each label in the training set matters.

Off the training set, a test point's chance depends on the sampling weight that is left unseen.
Where the size does not tell that, each entry of a series is a polynomial in it, packed in one
integer.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log2, prod
from typing import TypeAlias

from otsproof.engine.counting import missed_sets
from otsproof.engine.counting.votes import (
    Ballot,
    Series,
    ballot_work,
    plus,
    scaled,
    times,
    times_work,
    urn,
)
from otsproof.engine.counting.whole_numbers import is_listed, preferred_labels, targets_of
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import (
    CALL,
    addition,
    reduction,
)
from otsproof.engine.seen_sets import (
    sampling_weights,
    sequences,
    test_weights,
    total_mass,
    weight_groups,
)
from otsproof.model.core import Model, per_model
from otsproof.model.gmp import comb, mpq, mpz, unpack
from otsproof.model.learners import Learner, Majority
from otsproof.model.number_types import Num

MAX_WEIGHT = 100_000

Kind: TypeAlias = tuple[int, int, int, int | None]
"""An input's label distribution, sampling weight and test weight, and the label that ties go to."""
Census: TypeAlias = frozenset[tuple[Kind, int]]
Vote: TypeAlias = tuple[list[Series], list[int], int | None]


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    if type(learner) is not Majority or not is_listed(model):
        return False
    if missed_sets.tracks_unseen(model) and sum(sampling_weights(model)) > MAX_WEIGHT:
        return False
    return missed_sets.by_mass(model) or model.labels_are_certain


@per_model
def censuses(model: Model) -> Counter[Census]:
    """The weight of the targets that have so many inputs of each kind."""
    rest = (
        sampling_weights(model),
        test_weights(model),
        preferred_labels(model),
    )
    found: Counter[Census] = Counter()
    for f, weight in targets_of(model).weights.items():
        found[frozenset(Counter(zip(f, *rest, strict=True)).items())] += weight
    return found


def run(request: Request) -> list[Num]:
    model, learner, sizes, _ = request
    assert isinstance(learner, Majority)
    ballot = Ballot(model, learner.sign, sizes[-1])
    slot = _slot(model, ballot) if missed_sets.tracks_unseen(model) else 0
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
    weights = sampling_weights(model)
    sets = sum(weights) ** ballot.upto if model.design.repeats else prod(w + 1 for w in weights)
    most = max(map(max, ballot.losses.matrix)) + 1
    return int(sets * sum(weights) * censuses(model).total() * ballot.shares * most).bit_length()


def _votes(model: Model, census: Census, upto: int, slot: int) -> Iterator[Vote]:
    shows, labels = targets_of(model).shows, range(model.r)
    if missed_sets.by_mass(model):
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


def label_counts_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """A ballot for each census of a target, tie rule and, off the training set, test label."""
    assert isinstance(learner, Majority)
    design, m, total = model.design, sizes[-1], total_mass(model)
    found, shows = list(censuses(model)), targets_of(model).shows
    bits = m * log2(total * sum(shows[0]) + 1)
    if not design.repeats:
        bits = min(bits, sum(count * log2(weight + 1) for weight, count, _ in weight_groups(model)))
    if missed_sets.tracks_unseen(model):
        bits = (bits + 20) * total
    work, some = 0.0, found[:: len(found) // 5 + 1]
    for census in some:
        inputs = [sum(k for kind, k in census if shows[kind[0]][y]) for y in range(model.r)]
        lengths = [m + 1 if k and design.repeats else min(k, m) + 1 for k in inputs]
        runs = len({kind[3] for kind, _ in census})
        runs *= sum(map(bool, inputs)) if design.off_training else 1
        work += runs * ballot_work(model, learner.sign, lengths, m, bits * 0.7)
        for _, count in () if missed_sets.by_mass(model) else census:
            own = m + 1 if design.repeats else min(count, m) + 1
            series = own * (min(count, m) + 1 if design.repeats else 1) * (CALL + addition(bits))
            before = max(lengths) if len(census) > model.r else 1
            series += 3 * times_work(own, before, bits / model.r, design.repeats)
            work += (1 + runs / model.r) * series
    values = total * (CALL + 20 * addition(bits / total)) if missed_sets.tracks_unseen(model) else 0
    each_size = 5 * CALL + values + reduction(bits / total if values else bits)
    return 100 * CALL + work * len(found) / len(some) + len(sizes) * each_size


def estimate(request: Request) -> Estimate:
    return Estimate(label_counts_work(*request[:3]), 0)


PATH = Path("label-counts", applies, estimate, run, reading=1, setup=25_000)
