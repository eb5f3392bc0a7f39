"""The law of the risk of ERM, `map` or Gibbs, and so its tails and variance, by version spaces.

The chosen hypothesis fits every input seen. So what it pays above fitting the target, summed over
all test points, is fixed by the two words; off the training set, only the divisor depends on d.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from math import lcm

from otsproof.engine.fast import misses, version_spaces
from otsproof.engine.fast.version_spaces import Lattice, lattice_of, members
from otsproof.engine.outcomes import Law
from otsproof.model.core import Model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.learners import Learner, is_bayes
from otsproof.model.number_types import Num


def serves(model: Model, learner: Learner, sizes: Sequence[int]) -> bool:
    if is_bayes(learner) or not version_spaces.serves(model, learner, sizes):
        return False
    return not model.design.off_training or len(set(lattice_of(model, learner).floor)) == 1


def events_by_risk(
    model: Model, learner: Learner, most: int, worst: bool
) -> dict[Num, dict[misses.Seen, Num]]:
    """For each risk, a sum in proportion to its chance, for up to `most` pairs."""
    lattice = lattice_of(model.but(ties="split") if worst else model, learner)
    by_risk: dict[Num, dict[misses.Seen, Num]] = defaultdict(dict)
    for paid, terms in _events_by_payment(lattice, most, worst).items():
        for seen, c in misses.seen_sets(model, terms, most).items():
            if seen.asked:
                by_risk[(mpq(paid, seen.asked) + lattice.floor[0]) / lattice.scale][seen] = c
    return by_risk


def laws(model: Model, learner: Learner, sizes: Sequence[int], worst: bool = False) -> list[Law]:
    """If `worst`, of the greatest risk among the hypotheses that tie."""
    by_risk, found = events_by_risk(model, learner, sizes[-1], worst), list[Law]()
    for weights in misses.weigh(model, list(by_risk.values()), sizes):
        total, pairs = sum(weights), zip(by_risk, weights, strict=True)
        found.append({(risk,): mpq(weight, total) for risk, weight in pairs if weight})
    return found


def _payments(lattice: Lattice) -> list[list[int]]:
    """For each target and hypothesis: Σ test weight · loss, less `floor` of the first label."""
    asked, prices = misses.test_weights(lattice.model), cache(lattice.prices)
    found = [[0] * len(lattice.words) for _ in lattice.targets]
    for column, inputs in lattice.columns.items():
        weight, above = sum(asked[q] for q in inputs), prices(column.preferred)
        for y, targets in enumerate(column.gives):
            more = lattice.floor[y] - lattice.floor[0]
            paid = [weight * (above[word[inputs[0]]][y] + more) for word in lattice.words]
            for f in members(targets):
                found[f] = list(map(int.__add__, found[f], paid))
    return found


def _events_by_payment(lattice: Lattice, most: int, worst: bool) -> dict[int, misses.Terms]:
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
