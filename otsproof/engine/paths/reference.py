"""The reference engine as a path. It runs only when it is asked for by name."""

from collections.abc import Sequence
from math import perm, prod

from otsproof.engine import reference
from otsproof.engine.experiments import count_choices, count_monomials, guess_work
from otsproof.engine.outcomes import Law
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import FRACTION, capped
from otsproof.engine.quantities import (
    CostVariance,
    Information,
    MeanCost,
    Quantity,
)
from otsproof.engine.training_sets import count_fitting, count_training_sets
from otsproof.engine.variables import Variables
from otsproof.model.core import Model
from otsproof.model.learners import Learner
from otsproof.model.number_types import Num


def reference_law_work(model: Model, learner: Learner, size: int, variables: Variables) -> int:
    """It tries every sequence of pairs, and works out all anew for each target and choice."""
    targets = count_fitting(model, model.nature.count, size)
    weighing = (size + 1) * (8 if model.noise else 2) * FRACTION
    choosers = {(v.other, v.fewer): v.learner(learner) for v in variables.each if v.chosen}
    choices = capped(prod(count_choices(model, each, size) for each in choosers.values()))
    believing, outcome = (
        capped(model.prior.count) * weighing,
        10 * count_monomials(model, learner, variables) * FRACTION,
    )
    for v in variables.each:
        each = v.learner(learner)
        guess = model.r * believing if each.reads_prior else guess_work(model, each, size)
        guess = 0 if each.chooses and v.kind != "kfold" else guess
        questions = model.n * model.r if v.tested else size
        tied = count_choices(model, each, size) if v.kind == "worst" else 1
        outcome += tied * questions * (guess + 10 * FRACTION)
    one = targets * (
        sum(guess_work(model, each, size) * FRACTION for each in choosers.values())
        + choices * outcome
    )
    sequences = capped((model.n * model.r) ** min(size, 64))
    return capped(
        int(
            sequences * (10 + capped(model.nature.count) * weighing)
            + count_training_sets(model, size, True) * one
        )
    )


def reference_work(model: Model, learner: Learner, sizes: Sequence[int]) -> int:
    """It tries every sequence of pairs, and weighs every target anew for each cell of a row."""
    cells, targets = model.n * model.r, capped(model.prior.count + model.nature.count)
    total = 0
    for size in sizes[-64:]:
        sets = useful = cells ** min(size, 64)
        if not model.design.repeats:
            few = min(size, 64)
            useful = sets * perm(model.n, few) // perm(model.n + few, few) + 1
        likelihood = (size + 1) * (8 if model.noise else 1)
        rows = cells * (targets * likelihood + 20) + model.n * learner.effort(model, size)
        total += sets + useful * (rows + 200 * cells * model.loss.is_log)
    return capped(total)


def run(request: Request) -> Sequence[Num | Law]:
    model, learner, sizes, quantity = request
    match quantity:
        case MeanCost():
            return [reference.cost(model, learner, m) for m in sizes]
        case CostVariance(over):
            return [reference.cost_variance(model, learner, m, over) for m in sizes]
        case Information(of_choice):
            return [reference.information(model, learner if of_choice else None, m) for m in sizes]
        case Variables():
            return [reference.joint_law(model, learner, m, quantity) for m in sizes]


def _reference_work(
    quantity: Quantity, model: Model, learner: Learner, sizes: Sequence[int]
) -> int:
    if isinstance(quantity, Variables):
        return sum(reference_law_work(model, learner, m, quantity) for m in sizes)
    return reference_work(model, learner, sizes) * (10 if isinstance(quantity, Information) else 1)


def estimate(request: Request) -> Estimate:
    return Estimate(_reference_work(request.quantity, *request[:3]), 0)


PATH = Path(
    "reference",
    lambda request: True,
    estimate,
    run,
    quantities=None,
    any_design=True,
    log_loss=True,
)
