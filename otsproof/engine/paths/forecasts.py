"""The log loss on the joint table, with each logarithm taken once, and all added at once."""

from collections import defaultdict
from collections.abc import Sequence

from otsproof.engine import table
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.table import (
    log_loss_work,
    rows_work,
)
from otsproof.engine.training_sets import total_chance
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
    for cell, chance, row in table.rows(model, size, table.merging_for_costs(model, [learner])):
        for said, share in learner.guess(model, *cell).items():
            for y, p in enumerate(row):
                chances[said, y] += chance * share * p
    return total_loss(chances) / total_chance(model, size, size)


def forecasts_work(model: Model, learner: Learner, sizes: Sequence[int]) -> int:
    return rows_work(model, learner, sizes, False) + log_loss_work(model, learner, sizes, False)


def estimate(request: Request) -> Estimate:
    return Estimate(forecasts_work(*request[:3]), 0)


PATH = Path("forecasts", applies, estimate, run, log_loss=True)
