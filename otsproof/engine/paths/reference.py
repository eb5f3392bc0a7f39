"""The reference engine as a path. It runs only when it is asked for by name."""

from math import prod

from otsproof.engine import reference
from otsproof.engine.experiments import count_choices, count_monomials
from otsproof.engine.outcomes import Law
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import CALL, FRACTION, ITEM, STEP, capped
from otsproof.engine.quantities import CostVariance, Information, MeanCost
from otsproof.engine.table import guess_work
from otsproof.engine.training_sets import count_runs, count_training_sets
from otsproof.engine.variables import Variables
from otsproof.model.arithmetic import Undefined
from otsproof.model.core import Model
from otsproof.model.learners import Learner, is_bayes, is_gibbs
from otsproof.model.number_types import Num
from otsproof.model.priors import Dirichlet

LOGARITHM = 30 * CALL
"""The microseconds of one exact logarithm, added to a sum."""


def run(request: Request) -> list[Num | Law]:
    return [_value(request, size) for size in request.sizes]


def _value(request: Request, size: int) -> Num | Law:
    model, learner, _, quantity = request
    match quantity:
        case MeanCost():
            value = reference.cost(model, learner, size)
        case CostVariance(over):
            value = reference.cost_variance(model, learner, size, over)
        case Information(of_choice):
            return reference.information(model, learner if of_choice else None, size)
        case Variables():
            return reference.joint_law(model, learner, size, quantity)
    if value is None:  # the design discards every run
        raise Undefined
    return value


def estimate(request: Request) -> Estimate:
    """A run is a target with a sequence of pairs that it can give. Each run is scored anew."""
    model, learner, sizes, quantity = request
    pairs = model.n * (1 if model.labels_are_certain else model.r)
    if model.design.off_training:
        pairs = max(1, pairs * 2 // 3)
    time = runs = sequences = 0.0
    for size in sizes[-64:]:
        runs = count_runs(model, size, ordered=True)
        sequences = count_training_sets(model, size, ordered=True)
        each_run = 4 * FRACTION
        if isinstance(model.nature, Dirichlet):
            each_run += _target_work(model, size)
        if isinstance(quantity, Variables):
            each_run += _variables_work(model, learner, size, quantity, pairs)
        elif isinstance(quantity, Information):
            each_run += LOGARITHM
            if quantity.of_choice:
                time += sequences * _guess_work(model, learner, size)
        else:  # only here is a guess remembered
            each_run += pairs * (LOGARITHM if model.loss.is_log else 5 * FRACTION)
            time += sequences * min(pairs, model.n) * _guess_work(model, learner, size)
        time += runs * each_run + capped(model.nature.count) * _target_work(model, 0)
    kept = runs if isinstance(quantity, Information | CostVariance) else 0
    return Estimate(time, (sequences * model.n + kept) * 3 * ITEM)


def _target_work(model: Model, size: int) -> float:
    """The microseconds of one target's `label_chances`, and of its likelihood."""
    entry = 3 * STEP
    if model.noise or isinstance(model.prior, Dirichlet):
        entry = model.r * CALL
    return model.n * model.r * entry + (2 + size * (1 if model.noise else 0.1)) * FRACTION


def _guess_work(model: Model, learner: Learner, size: int) -> float:
    """The microseconds of `reference.hypothesis`. Bayes and Gibbs weigh every target anew."""
    if is_bayes(learner) or is_gibbs(learner):
        weighing = capped(model.prior.count) * _target_work(model, size)
        return weighing + 3 * model.r * len(model.guesses) * FRACTION
    return guess_work(model, learner, size)


def _variables_work(
    model: Model, learner: Learner, size: int, variables: Variables, pairs: int
) -> float:
    """The microseconds of one run of `reference.joint_law`, with so many test pairs."""
    choosers = {(v.other, v.fewer): v.learner(learner) for v in variables.each if v.chosen}
    choosing = sum(_guess_work(model, each, size) for each in choosers.values())
    choices = capped(prod(count_choices(model, each, size) for each in choosers.values()))
    outcome = (5 + 10 * count_monomials(model, learner, variables)) * FRACTION
    for v in variables.each:
        each, loss = v.learner(learner), LOGARITHM if model.loss.is_log else 5 * FRACTION
        if v.kind == "kfold" or not each.chooses:
            loss += _guess_work(model, each, size)
        tied = count_choices(model, each, size) if v.kind == "worst" else 1
        outcome += tied * (pairs if v.tested else size) * loss
    return choosing + choices * outcome


PATH = Path(
    "reference",
    lambda request: True,
    estimate,
    run,
    quantities=None,
    any_design=True,
    log_loss=True,
)
