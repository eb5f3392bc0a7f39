"""The law of the risk of ERM, `map` or Gibbs, and so its tails and variance, by version spaces.

The chosen hypothesis fits every input seen. So what it pays above fitting the target, summed over
all test points, is fixed by the two words; off the training set, only the divisor depends on d.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from math import lcm, log2

from otsproof.engine.counting import missed_sets
from otsproof.engine.counting.lattice import Lattice, denominator_bits, events_work, lattice_of
from otsproof.engine.counting.missed_sets import expansion_work, weighing_work
from otsproof.engine.outcomes import Law
from otsproof.engine.paths import version_spaces
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import (
    CALL,
    STEP,
    addition,
    capped,
    reduction,
)
from otsproof.engine.quantities import RISK_LAW, WORST_RISK_LAW
from otsproof.engine.seen_sets import (
    members,
    test_weights,
    total_mass,
)
from otsproof.model.core import Model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.learners import Learner, is_bayes
from otsproof.model.number_types import Num


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    if is_bayes(learner) or not version_spaces.applies(request):
        return False
    return not model.design.off_training or len(set(lattice_of(model, learner).floor)) == 1


def events_by_risk(
    model: Model, learner: Learner, most: int, worst: bool
) -> dict[Num, dict[missed_sets.Seen, Num]]:
    """For each risk, a sum in proportion to its chance, for up to `most` pairs."""
    lattice = lattice_of(model.but(ties="split") if worst else model, learner)
    by_risk: dict[Num, dict[missed_sets.Seen, Num]] = defaultdict(dict)
    for paid, terms in _events_by_payment(lattice, most, worst).items():
        for seen, c in missed_sets.by_seen_set(model, terms, most).items():
            if seen.asked:
                by_risk[(mpq(paid, seen.asked) + lattice.floor[0]) / lattice.scale][seen] = c
    return by_risk


def run(request: Request) -> list[Law]:
    model, learner, sizes, quantity = request
    worst = quantity == WORST_RISK_LAW
    by_risk, found = events_by_risk(model, learner, sizes[-1], worst), list[Law]()
    for weights in missed_sets.weigh(model, list(by_risk.values()), sizes):
        total, pairs = sum(weights), zip(by_risk, weights, strict=True)
        found.append({(risk,): mpq(weight, total) for risk, weight in pairs if weight})
    return found


def _payments(lattice: Lattice) -> list[list[int]]:
    """For each target and hypothesis: Σ test weight · loss, less `floor` of the first label."""
    asked, prices = test_weights(lattice.model), cache(lattice.prices)
    found = [[0] * len(lattice.words) for _ in lattice.targets]
    for column, inputs in lattice.columns.items():
        weight, above = sum(asked[q] for q in inputs), prices(column.preferred)
        for y, targets in enumerate(column.gives):
            more = lattice.floor[y] - lattice.floor[0]
            paid = [weight * (above[word[inputs[0]]][y] + more) for word in lattice.words]
            for f in members(targets):
                found[f] = list(map(int.__add__, found[f], paid))
    return found


def _events_by_payment(
    lattice: Lattice, most: int, worst: bool
) -> dict[int, missed_sets.MissPolynomial]:
    """For each payment, a polynomial in proportion to the chance that the choice makes it."""
    events, payments = lattice.events(most), _payments(lattice)
    true, believed = list(lattice.targets.values()), lattice.weights
    masses = {
        space: 1 if worst else sum(believed[h] for h in members(lattice.chosen(space)))
        for space in events
    }
    common = mpz(lcm(*set(masses.values())))
    found: dict[int, dict[int, Num]] = defaultdict(Counter)
    for space, event in events.items():
        chosen, tally = members(lattice.chosen(space)), defaultdict[int, int](int)
        for f in members(space >> len(believed)):
            row, weight = payments[f], true[f]
            if worst:
                tally[max(map(row.__getitem__, chosen))] += weight
                continue
            for h in chosen:
                tally[row[h]] += weight * believed[h]
        scaled = [(code, c * (common // masses[space])) for code, c in event.items()]
        for paid, weight in tally.items():
            terms = found[paid]
            for code, c in scaled:
                terms[code] += weight * c
    return dict(found)


def risk_laws_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """Each target of a space meets each hypothesis. Then each value is weighed at each size."""
    lattice = lattice_of(model, learner)
    work, (spaces, _, pairs), terms = events_work(model, learner, sizes[-1])
    words, bits = len(lattice.words) * len(lattice.targets), denominator_bits(lattice, spaces)
    dearest = max(map(max, lattice.losses.matrix))
    payments = min(words, capped(dearest * sum(test_weights(model))) + 1)
    tallies = spaces * min(pairs, 1 + payments / 2) * terms
    work += words * len(lattice.columns) * STEP + spaces * (len(lattice.words) + pairs) * 1.5 * STEP
    work += tallies * (2 * STEP + 3 * addition(bits))
    expanding, keys = expansion_work(model, sizes[-1], tallies / payments, bits)
    values = payments * (min(keys, total_mass(model)) / 2 if model.design.off_training else 1)
    work += payments * (expanding + keys * CALL)
    work += weighing_work(model, sizes, keys, payments / 2, bits)
    if model.design.repeats:
        bits += sizes[-1] * log2(total_mass(model)) / 2
    elif model.design.off_training and model.uniform_sampling:
        values = payments / 2
    return work + len(sizes) * values * (15 * CALL + reduction(bits) + 40 * addition(bits))


def estimate(request: Request) -> Estimate:
    return Estimate(risk_laws_work(*request[:3]), 0)


PATH = Path("risk-laws", applies, estimate, run, quantities=(RISK_LAW, WORST_RISK_LAW), reading=20)
