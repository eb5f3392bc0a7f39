"""A table as it comes: m different rows are drawn evenly, and one of the others is tested."""

from collections import Counter
from fractions import Fraction
from typing import Any

from otsproof.engine.counting.quotients import NumberArray
from otsproof.engine.counting.whole_numbers import least, preferred_labels
from otsproof.model.core import Model, per_model
from otsproof.model.numbers import integers
from otsproof.model.rows import Rows

NUMPY = 100_000
"""The microseconds of loading NumPy."""


@per_model
def row_labels(model: Model) -> list[int]:
    """The position of each row's label. The list is empty if the model is no such table."""
    if not isinstance(model.inputs, Rows) or model.design.repeats or model.test != "ots":
        return []
    if not model.design.independent:
        return []
    data = model.inputs.data
    if data.counts is not None or model.noise is not None or not model.uniform_sampling:
        return []
    return [y for _, y in data.pairs] if model.nature == data.target else []


def integer_array(values: Any, bound: int) -> NumberArray:
    """An exact array, in machine integers if no result will exceed a bound that fits in one."""
    import numpy as np

    return np.array(values, np.int64 if bound < 2**63 else object)


class LabelLosses:
    """The losses between labels, times `scale`, in arrays whose sums over n³ terms are exact."""

    def __init__(self, model: Model) -> None:
        self.model = model
        if model.loss.on_numbers:
            values, unit = integers(model.labels.values)
            self.power = 2 if model.loss.name == "quadratic" else 1
            self.scale: int = unit**self.power
            largest = (2 * max(map(abs, values))) ** self.power
        else:
            values, self.scale = integers(loss for row in model.label_losses for loss in row)
            largest = max(map(abs, values))
        self.values = integer_array(values, model.n**3 * largest)
        """The labels as integers; or, unless the loss is on numbers, the matrix row by row."""

    def against(self, y: int) -> NumberArray:
        """The loss of guessing each label, if the true one is y."""
        if self.model.loss.on_numbers:
            losses: NumberArray = abs(self.values - self.values[y]) ** self.power
            return losses
        return self.values[y :: self.model.r]

    def on_no_rows(self) -> Fraction:
        """The cost at size 0, where all labels tie."""
        model, total = self.model, Fraction(0)
        cases = Counter(zip(row_labels(model), preferred_labels(model), strict=True))
        tied = {each: least([0] * model.r, model.ties, each) for each in {p for _, p in cases}}
        for (y, preferred), rows in cases.items():
            guesses = tied[preferred]
            total += Fraction(rows * int(self.against(y)[guesses].sum()), len(guesses))
        return total / (model.n * self.scale)
