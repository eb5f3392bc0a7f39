"""E, Var and P where m is a `Form`."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, cast

from otsproof.engine.forms.curves import require_sets
from otsproof.engine.forms.laws import laws_of
from otsproof.engine.forms.powers import NoForm
from otsproof.engine.forms.stretches import Form, rational
from otsproof.engine.variables import Named
from otsproof.language.evaluation import Instance
from otsproof.language.experiments import Experiment
from otsproof.language.terms import Term, parts
from otsproof.model.arithmetic import Undefined
from otsproof.model.number_types import Num, Vector
from otsproof.model.numbers import ratio


class ClosedExperiment(Experiment):
    """Where a size varies, its variables go by the ranks of their sizes, and laws are closed."""

    def __init__(self, case: Instance, subject: Term, given: Term | None = None) -> None:
        self.m, self.sizes = cast(Form, case.m), list[Num]()
        """`sizes` has the rising ones above 0, if some size varies."""
        super().__init__(case, subject, given)
        self.steps = 5 * sum(len(parts(term)) for term in (self.subject, self.given) if term)

    def placed(self, named: dict[Term, Named]) -> dict[Term, Named]:
        if not any(isinstance(n, Form) for each in named.values() for n in (each.size, each.folds)):
            return named
        if any(each.kind in ("train", "kfold") for each in named.values()):
            raise NoForm("a loss on the training set depends on how often each pair was drawn")
        for each in named.values():
            require_sets(self.case.model, self.case.learner(each.learner))
        sizes: list[Num] = [0]
        for size in sorted(each.size for each in named.values()):
            sizes += [size] if size > sizes[-1] else []
        self.sizes = sizes[1:]
        return {term: each._replace(size=sizes.index(each.size)) for term, each in named.items()}

    def means(self, functions: Callable[[Num], Sequence[Num]]) -> list[Num]:
        if not self.sizes:
            return super().means(functions)
        assert self.learner is not None
        walk, learner = self.m.stretch.walk, self.case.learner(self.learner)
        laws = laws_of(self.case.model, learner, self.variables, self.size, walk)
        walk.spend(sum(self.steps + len(weights) for weights in laws.values.values()))
        fixed: dict[int, dict[Any, Num]] = defaultdict(lambda: defaultdict(int))
        varying: dict[int, Num] = defaultdict(int)
        for values, weights in laws.values.items():
            try:
                row = self._row(values, functions)
            except Undefined:
                if laws.total(weights, self.sizes, self.m) != 0:
                    raise
                continue
            for place, factor in enumerate(row):
                if isinstance(factor, Form):
                    varying[place] += factor * laws.total(weights, self.sizes, self.m)
                    fixed.setdefault(place, defaultdict(int))
                    continue
                sums = fixed[place]
                for history, weight in weights.items() if rational(factor) else ():
                    sums[history] += factor * weight
        totals = [laws.total(fixed[i], self.sizes, self.m) + varying[i] for i in range(len(fixed))]
        if not totals or totals[0] == 0:
            raise Undefined
        return [ratio(total, totals[0]) for total in totals[1:]]

    def _row(self, values: Vector, functions: Callable[[Num], Sequence[Num]]) -> list[Num]:
        """1, and the functions of the term; nothing where the condition fails."""
        counts, value = self.outcome(values, 1)
        return [1, *functions(value)] if counts else []
