"""`E`, `Var` and `P` where m is a `Form`, which stands for every size of a stretch."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import cast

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
    """An experiment whose law is a closed form in m. Its variables go by their sizes' ranks."""

    def __init__(self, case: Instance, subject: Term, given: Term | None = None) -> None:
        self.m, self.varying = cast(Form, case.m), list[Num]()
        """`varying` has the sizes above 0, rising, if some size depends on m."""
        super().__init__(case, subject, given)
        if self.varying and self.lists_outcomes:
            raise NoForm("a term in sample(…) or the target has no closed form in m")
        self.steps = 5 * sum(len(parts(term)) for term in self.terms)

    def placed(self, named: dict[Named, Named]) -> dict[Named, Named]:
        if not any(isinstance(n, Form) for each in named.values() for n in (each.size, each.folds)):
            return named
        if any(each.kind in ("train", "kfold") for each in named.values()):
            raise NoForm("a loss on the training set depends on how often each pair was drawn")
        for each in named.values():
            require_sets(self.case.model, self.case.learner(each.learner))
        sizes = [0]
        for size in sorted(each.size for each in named.values()):
            if size > sizes[-1]:
                sizes.append(size)
        self.varying = [*sizes[1:]]
        return {term: each._replace(size=sizes.index(each.size)) for term, each in named.items()}

    def means(self, functions: Callable[[Num], Sequence[Num]]) -> list[Num]:
        if not self.varying:
            return super().means(functions)
        assert self.learner is not None
        walk, learner = self.m.stretch.walk, self.case.learner(self.learner)
        laws = laws_of(self.case.model, learner, self.variables, self.size, walk)
        walk.spend(sum(self.steps + len(weights) for weights in laws.values.values()))
        fixed: dict[int, dict[Hashable, Num]] = defaultdict(lambda: defaultdict(int))
        varying: dict[int, Num] = defaultdict(int)
        inner = self.case.inner()
        for values, weights in laws.values.items():
            try:
                row = self._row(inner, values, functions)
            except Undefined:
                if laws.total(weights, self.varying, self.m) != 0:
                    raise
                continue
            for place, factor in enumerate(row):
                if isinstance(factor, Form):
                    varying[place] += factor * laws.total(weights, self.varying, self.m)
                    fixed.setdefault(place, defaultdict(int))
                    continue
                sums = fixed[place]
                if rational(factor):
                    for history, weight in weights.items():
                        sums[history] += factor * weight
        totals = [
            laws.total(fixed[i], self.varying, self.m) + varying[i] for i in range(len(fixed))
        ]
        if not totals or totals[0] == 0:
            raise Undefined
        return [ratio(total, totals[0]) for total in totals[1:]]

    def _row(
        self, inner: Instance, values: Vector, functions: Callable[[Num], Sequence[Num]]
    ) -> list[Num]:
        """The chance of the condition, and the sum of each function of the term where it holds."""
        rows = [
            [p, *(p * y for y in functions(x))] for x, p in self.law_at(inner, values, 1).items()
        ]
        return [sum(column) for column in zip(*rows, strict=True)]
