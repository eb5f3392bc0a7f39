"""A learner's expected cost and its variance; and the least risks that any learner could have."""

from collections.abc import Callable, Sequence

from otsproof.engine import spread
from otsproof.engine.forms import curves
from otsproof.engine.quantities import MEAN_COST, CostVariance
from otsproof.language.instance import Instance
from otsproof.language.registry import Argument, Entry, Need, Sign, Type, register
from otsproof.language.terms import COST, Option, Term
from otsproof.model.core import Model
from otsproof.model.errors import InputError
from otsproof.model.learners import class_as_guesses
from otsproof.model.number_types import Num, as_ordered
from otsproof.model.numbers import dot, is_formula

LEARNER_AND_SIZE = Argument(Type.LEARNER), Argument(Type.SIZE)


def sign_of_costs(case: Instance) -> Sign:
    if case.model.loss.on_numbers:
        return "not negative"
    losses = (value for row in case.model.loss.entries for value in row)
    is_plain = all(not is_formula(value) and as_ordered(value) >= 0 for value in losses)
    return "not negative" if is_plain else "unknown"


def _check_variance(case: Instance, learner: Term, size: Term, over: Option) -> None:
    if over.name != "training-sets":
        case.model.nature.listed()


register(
    Entry(
        COST,
        Type.NUMBER,
        LEARNER_AND_SIZE,
        lambda case, learner, size: case.statistic(learner, size),
        latex=r"#1\left(#2\right)",
        example="bayes(m + 1)",
        meaning="the expected cost at a size, by any learner's name",
        notation="a learner's name on a size is its expected cost at that size",
        usage="{name} takes one argument, as in {name}(m); or a sample and a test point",
        sign=sign_of_costs,
        needs=lambda case, name, size: [Need(name, size, MEAN_COST)],
        closed=lambda case, name, size: curves.cost(case.model, case.learner(name), size),
        needs_test_point=True,
        symmetric=True,
    ),
    Entry(
        "variance",
        Type.NUMBER,
        (*LEARNER_AND_SIZE, Argument(Type.OPTION, among=spread.OVER, keyword="over")),
        lambda case, learner, size, over: case.statistic(learner, size, CostVariance(over)),
        latex=r"\mathrm{Var}_{#3}\left(#1, #2\right)",
        example='variance(bayes, m, over="targets")',
        meaning='the variance of the cost; or over `"training-sets"`, or `"both"`',
        notation="a variance with a subscript is that of the expected cost, given what it names",
        usage='write variance(bayes, m, over="targets"), or over="training-sets"',
        sign="not negative",
        check=_check_variance,
        needs=lambda case, name, size, over: [Need(name, size, CostVariance(over))],
        needs_test_point=True,
        symmetric=True,
        reserved=True,
    ),
)


# The least risks. `costs[x][g]` is what the guess g at the input x adds to a risk, on one target.


def require_fixed_test(model: Model, name: str) -> None:
    if model.design.off_training:
        raise InputError(f'{name} needs test = "iid" or a list, as it has no training set to avoid')


def _of_any_function(model: Model, costs: Sequence[Sequence[Num]]) -> Num:
    return sum(model.arithmetic.minimum(row) for row in costs)


def _of_the_class(model: Model, costs: Sequence[Sequence[Num]]) -> Num:
    return model.arithmetic.minimum(
        sum(row[g] for row, g in zip(costs, h, strict=True))
        for h in class_as_guesses(model, "best_in_class")
    )


def _least_risk(
    name: str, least: Callable[[Model, Sequence[Sequence[Num]]], Num], latex: str, among: str
) -> Entry:
    def value(case: Instance) -> Num:
        model, risks = case.model, []
        model.require_labels(0, tested=True)
        for f, chance in model.nature.listed().merged().items():
            test = model.design.test_pair(model.shown(f), ())
            shown = [[test.get((q, y), 0) for y in range(model.r)] for q in range(model.n)]
            costs = [[dot(losses, labels) for losses in model.loss.matrix] for labels in shown]
            risks.append(chance * least(model, costs))
        return sum(risks)

    def work(case: Instance) -> int:
        model = case.model
        words = len(model.hypotheses or ()) if least is _of_the_class else 0
        return 3 * model.nature.count * model.n * (model.r * len(model.loss.matrix) + words)

    def check(case: Instance) -> None:
        model = case.model
        model.nature.listed()
        costs = [[0] * len(model.loss.matrix)] * model.n
        require_fixed_test(model, name)
        least(model, costs)

    meaning = f"the least risk of {among} on the target, in the mean over the truth"
    return Entry(
        name,
        Type.NUMBER,
        (),
        value,
        latex=latex,
        example=name,
        meaning=meaning,
        notation=f"${latex}$ is {meaning}",
        sign=sign_of_costs,
        check=check,
        work=work,
        symmetric=True,
    )


register(
    _least_risk("bayes_risk", _of_any_function, "R^{*}", "any function"),
    _least_risk("best_in_class", _of_the_class, r"R^{*}_{\mathcal{H}}", "a word of the class"),
)
