"""What a path is: a way to compute a quantity, for problems of some structure.

Every path gives the reference engine's exact values. To add one, write a module that ends in
`PATH = Path(name, applies, estimate, run)`, and enter it in `paths.PATHS`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from otsproof.engine.outcomes import Law
from otsproof.engine.prices import OUT_OF_REACH
from otsproof.engine.quantities import MEAN_COST, Quantity
from otsproof.model.alphabets import MAX_LABELS
from otsproof.model.core import Model
from otsproof.model.learners import Learner
from otsproof.model.number_types import Num


class Request(NamedTuple):
    """A quantity of one learner, at rising sizes. The quantity is defined at each of them."""

    model: Model
    learner: Learner
    sizes: Sequence[int]
    quantity: Quantity = MEAN_COST


class Estimate:
    """The time that a run will take, and the most memory that it will hold at once."""

    def __init__(self, microseconds: float, bytes: float) -> None:
        self.microseconds = int(min(microseconds, OUT_OF_REACH))
        self.bytes = int(min(bytes, OUT_OF_REACH))


@dataclass(frozen=True)
class Path:
    """By default, a path gets only the mean cost, independent designs, and no log loss."""

    name: str
    applies: Callable[[Request], bool]
    """Whether the problem and the learner have the structure that the path needs."""
    estimate: Callable[[Request], Estimate]
    """Counts of operations, times `prices`. It runs no learner, and is quick at any size."""
    run: Callable[[Request], Sequence[Num | Law]]
    """The quantity at each size."""
    quantities: tuple[Quantity, ...] | None = (MEAN_COST,)
    """None stands for all quantities."""
    any_design: bool = False
    log_loss: bool = False
    many_labels: bool = False
    """Whether the path takes a regression with more labels than a word can hold."""
    setup: int = 0
    """The microseconds that `applies` and `estimate` themselves take."""
    reading: int = 0
    """The microseconds that they add for each label of each target."""

    def serves(self, request: Request) -> bool:
        """Whether `estimate` and `run` may be called with this request."""
        if self.quantities is not None and request.quantity not in self.quantities:
            return False
        if not (self.any_design or request.model.design.independent):
            return False
        if request.model.loss.is_log and not self.log_loss:
            return False
        if request.model.r > MAX_LABELS and not (self.many_labels or self.any_design):
            return False
        return self.applies(request)
