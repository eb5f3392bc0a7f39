"""The joint law of some risks, at sizes that vary with m.

A history is the list of the sets of inputs that are seen at those sizes. Given the history, the
law is the same at every m. A size is known here by its rank among the sizes.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise, product
from math import prod
from typing import Any, NamedTuple, TypeAlias

from otsproof.engine.experiments import TrainedLearners
from otsproof.engine.forms import curves
from otsproof.engine.forms.powers import NoForm, Powers, raised
from otsproof.engine.forms.stretches import Form, Walk, rational
from otsproof.engine.paths import risk_laws
from otsproof.engine.paths.base import Request
from otsproof.engine.prices import CALL, FRACTION, capped
from otsproof.engine.seen_sets import History, members, over_histories
from otsproof.engine.variables import Variable, Variables
from otsproof.model.arithmetic import Undefined
from otsproof.model.core import Model
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner
from otsproof.model.number_types import Num, Vector
from otsproof.model.priors import observed

HistoryWeights: TypeAlias = Mapping[Any, Num]
"""A multiple of the chance of each history, or of each class of them."""


class Laws(NamedTuple):
    values: Mapping[Vector, HistoryWeights]
    """Each joint value, with a sum that is in proportion to its chance."""
    terms: Callable[[HistoryWeights], Sequence[tuple[Vector, Num]]]
    """Turns such a sum into terms c·Π λ^draws, with a base for each run between two sizes."""

    def total(self, weights: HistoryWeights, sizes: Sequence[Num], m: Form) -> Num:
        """The closed form of a sum over histories, at these increasing, positive sizes."""
        runs = [m.lifted(b - a).line() or (0, 0) for a, b in pairwise([0, *sizes])]
        m.stretch.walk.spend(len(weights) * 20 * len(runs) * CALL)
        found = []
        for bases, c in self.terms(weights):
            base, factor = (mpq(prod(map(raised, bases, part))) for part in zip(*runs, strict=True))
            found.append(((base, 0), c * factor))
        return m.stretch.ratio(Powers.of(found))


def laws_of(model: Model, learner: Learner, variables: Variables, size: int, walk: Walk) -> Laws:
    """The joint law of variables whose sizes are ranks: 0 for no pairs, and up to `size`."""
    key = learner, model.truth, size, variables
    if key not in walk.known:
        work, n = _work(model, learner, variables, size), model.n
        if len(variables.each) == 1 and risk_laws.applies(request := Request(model, learner, [n])):
            summing = curves.summing_work(model, learner) if model.design.off_training else 0
            # Most of that path's work is in weighing each value, which is not done here.
            if (quicker := risk_laws.estimate(request).microseconds / 3 + 2 * summing) < work:
                walk.spend(quicker)
                walk.known[key] = _by_version_spaces(model, learner, variables.each[0])
        if key not in walk.known:
            walk.spend(work)
            try:
                values = _by_history(model, learner, variables, size)
            except Undefined:
                raise NoForm("a learner has no guess on some training sets") from None
            walk.known[key] = Laws(values, partial(over_histories, model, size))
    found: Laws = walk.known[key]
    return found


def _by_version_spaces(model: Model, learner: Learner, risk: Variable) -> Laws:
    events = risk_laws.events_by_risk(model, learner, model.n, risk.kind == "worst")
    return Laws(
        {(value,): weights for value, weights in events.items()},
        lambda weights: [((base,), c) for base, c in curves.over_seen(model, weights)],
    )


def _work(model: Model, learner: Learner, variables: Variables, size: int) -> float:
    n, learners = len(model.support), [v.learner(learner) for v in variables.each]
    each = sum(30 + 2 * one.effort(model, n // 2) + 8 * model.n * FRACTION for one in learners)
    return float(capped((size + 1) ** n) * (capped(model.nature.count) * each + 20 * n * size))


def _histories(model: Model, size: int) -> Iterator[History]:
    """All histories: a set for each rank from 1, which holds the set before."""
    for first in product(range(size + 1), repeat=len(model.support)):
        pairs = list(zip(model.support, first, strict=True))
        yield tuple(sum(1 << x for x, rank in pairs if rank <= j) for j in range(size))


def _by_history(
    model: Model, learner: Learner, variables: Variables, size: int
) -> dict[Vector, HistoryWeights]:
    model = model.convert(mpq)
    learners = TrainedLearners(model, learner, variables)
    targets = sorted(model.nature.listed().functions().items())
    shown = {f: observed(f, model.r, None) for f, _ in targets}
    found: dict[Vector, dict[History, Num]] = defaultdict(lambda: defaultdict(int))
    for history in _histories(model, size):
        seen = [[], *(list(members(each)) for each in history)]
        if not (seen[1] and model.design.test_points(seen[-1])):
            continue
        for f, weight in targets:
            learners.train({size - k: tuple((x, f[x]) for x in xs) for k, xs in enumerate(seen)})
            for values, chance in learners.values(shown[f], weight):
                found[values][history] += rational(chance)
    return dict(found)
