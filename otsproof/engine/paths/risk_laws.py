"""The law of the risk of ERM, `map` or Gibbs, and so its tails and variance, by version spaces.

The chosen hypothesis fits every input seen. So what it pays above fitting the target, summed over
all test points, is fixed by the hypothesis and the target. Off the training set, only the total
weight of the test points depends on the training set.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from math import lcm, log2

from otsproof.engine.counting import missed_sets
from otsproof.engine.counting.lattice import Lattice, has_lattice, lattice_of, lattice_size
from otsproof.engine.counting.missed_sets import expansion_work, weighing_work
from otsproof.engine.outcomes import Law
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import CALL, ITEM, STEP, addition, capped, number_bytes, reduction
from otsproof.engine.quantities import RISK_LAW, WORST_RISK_LAW
from otsproof.engine.seen_sets import members, test_weights, total_mass
from otsproof.model.core import Model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.learners import Learner, is_bayes


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    if is_bayes(learner) or not has_lattice(model, learner):
        return False
    return not model.design.off_training or len(set(lattice_of(model, learner).floor)) == 1


def events_by_risk(
    model: Model, learner: Learner, most: int, worst: bool
) -> dict[Fraction, dict[missed_sets.Seen, int]]:
    """For each risk, a sum in proportion to its chance, for up to `most` pairs.

    If `worst`, the risk is the greatest among the hypotheses that tie.
    """
    lattice = lattice_of(model.but(ties="split") if worst else model, learner)
    by_risk: dict[Fraction, dict[missed_sets.Seen, int]] = defaultdict(dict)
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


def _events_by_payment(lattice: Lattice, most: int, worst: bool) -> dict[int, dict[int, int]]:
    """For each payment, a polynomial in proportion to the chance that the choice makes it."""
    events, payments = lattice.events(most), _payments(lattice)
    true, believed = list(lattice.targets.values()), lattice.weights
    masses = {
        space: 1 if worst else sum(believed[h] for h in members(lattice.chosen(space)))
        for space in events
    }
    common = mpz(lcm(*set(masses.values())))
    found: dict[int, dict[int, int]] = defaultdict(Counter)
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


def estimate(request: Request) -> Estimate:
    """Each target of a version space meets each hypothesis. Each risk is weighed at each size."""
    model, learner, sizes, _ = request
    lattice, design = lattice_of(model, learner), model.design
    size, pairs = lattice_size(lattice, sizes[-1]), len(lattice.words) * len(lattice.targets)
    dearest = max(map(max, lattice.losses.matrix))
    payments = min(pairs, capped(dearest * sum(test_weights(model))) + 1)
    tallies = size.spaces * min(size.pairs, 1 + payments / 2) * size.terms
    expanding, classes = expansion_work(model, sizes[-1], tallies / payments, size.bits)
    risks = float(payments)  # at each size
    if missed_sets.tracks_unseen(model):
        risks *= min(classes, total_mass(model)) / 2
    bits = size.bits + (sizes[-1] * log2(total_mass(model)) / 2 if design.repeats else 0)
    time = size.microseconds + pairs * len(lattice.columns) * STEP
    time += 1.5 * size.spaces * (len(lattice.words) + size.pairs) * STEP
    time += tallies * (2 * STEP + 3 * addition(size.bits))
    time += payments * (expanding + classes * CALL)
    time += weighing_work(model, sizes, classes, payments / 2, size.bits)
    time += len(sizes) * risks / 2 * (10 * CALL + reduction(bits) + 40 * addition(bits))
    memory = size.bytes + 30 * pairs + payments * classes * (ITEM + number_bytes(size.bits))
    return Estimate(time, memory + len(sizes) * risks / 2 * (ITEM + number_bytes(2 * bits)))


PATH = Path("risk-laws", applies, estimate, run, quantities=(RISK_LAW, WORST_RISK_LAW), reading=20)
