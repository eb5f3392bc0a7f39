"""The log loss on the joint table, with each logarithm taken once, and all added at once."""

from collections import defaultdict

from otsproof.engine import table
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import ITEM
from otsproof.engine.table import log_loss_work, rows_work, table_memory
from otsproof.engine.training_sets import count_training_sets, total_chance
from otsproof.model.core import Model
from otsproof.model.forecasts import Forecast, total_loss
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner
from otsproof.model.number_types import Num


def applies(request: Request) -> bool:
    model, _, _, _ = request
    return model.loss.is_log


def run(request: Request) -> list[Num]:
    model, learner, sizes, _ = request
    model = model.convert(mpq)
    return [_cost(model, learner, size) for size in sizes]


def _cost(model: Model, learner: Learner, size: int) -> Num:
    chances: dict[tuple[Forecast, int], Num] = defaultdict(int)
    for cell, chance, row in table.rows(model, table.samples_for(model, learner, size)):
        for said, share in learner.guess(model, *cell).items():
            for y, p in enumerate(row):
                chances[said, y] += chance * share * p
    return total_loss(chances) / total_chance(model, size, size)


def estimate(request: Request) -> Estimate:
    """The table's rows, and a logarithm for each of their entries, which are all kept."""
    model, learner, sizes, _ = request
    ordered = not table.merging_for_costs(model, [learner])
    time = rows_work(model, learner, sizes, ordered) + log_loss_work(model, sizes, ordered)
    entries = count_training_sets(model, sizes[-1], ordered) * model.n * model.r
    return Estimate(time, table_memory(model, sizes[-1], ordered) + entries * ITEM)


PATH = Path("forecasts", applies, estimate, run, log_loss=True)
