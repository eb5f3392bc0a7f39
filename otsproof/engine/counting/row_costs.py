"""The cost of a row for Bayes or Gibbs, in integers."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add, mul

from otsproof.engine.counting.quotients import NumberArray, Quotients
from otsproof.model.core import Model
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner, is_gibbs
from otsproof.model.number_types import RationalNum
from otsproof.model.numbers import integers


class Risk:
    """`table.bayes_cost` or `table.gibbs_cost` on rows of integers, times `scale`."""

    def __init__(self, model: Model, learner: Learner) -> None:
        self.gibbs = is_gibbs(learner)
        matrix = model.label_losses if self.gibbs else model.loss.matrix
        entries, self.scale = integers(entry for row in matrix for entry in row)
        self.matrix = [entries[i : i + model.r] for i in range(0, len(entries), model.r)]

    def of(self, row: Sequence[int]) -> RationalNum:
        """The cost of one row, which has a weight for each label."""
        risks = [sum(map(mul, losses, row)) for losses in self.matrix]
        if not self.gibbs:
            return min(risks)
        return mpq(sum(map(mul, row, risks)), sum(row) or 1)

    def of_arrays(self, columns: Sequence[NumberArray]) -> RationalNum:
        """The sum over many rows, given as one NumPy array for each label."""
        import numpy as np

        if not self.gibbs:
            return int(reduce(np.minimum, self._risks(columns)).sum())
        quotients = Quotients()
        quotients.add(*self.gibbs_terms(columns))
        return quotients.total()

    def gibbs_terms(self, columns: Sequence[NumberArray]) -> tuple[NumberArray, NumberArray]:
        """The numerator and the denominator of each row's cost."""
        return reduce(add, map(mul, columns, self._risks(columns))), reduce(add, columns)

    def _risks(self, columns: Sequence[NumberArray]) -> Iterator[NumberArray]:
        """For each guess, its loss on each row."""
        for losses in self.matrix:
            pairs = zip(losses, columns, strict=True)
            terms = [column if loss == 1 else loss * column for loss, column in pairs if loss]
            yield reduce(add, terms) if terms else 0 * columns[0]
