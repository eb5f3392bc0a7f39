"""The least risks, which only a learner that is told the target can be sure to reach."""

from collections.abc import Callable, Iterable, Sequence

from otsproof.language.entries.basics import sign_of_costs
from otsproof.language.evaluation import Instance
from otsproof.language.registry import Entry, Type, register
from otsproof.model.alphabets import Word
from otsproof.model.core import Model
from otsproof.model.errors import InputError
from otsproof.model.learners.base import class_as_guesses
from otsproof.model.number_types import Num
from otsproof.model.numbers import dot
from otsproof.model.priors import observed

Costs = Sequence[Sequence[Num]]
"""What each guess costs at each input, in the mean over the label."""


def _tested(model: Model, name: str) -> Sequence[Num]:
    if model.test == "ots":
        raise InputError(f'{name} needs test = "iid" or a list, as it has no training set to avoid')
    return model.sampling if isinstance(model.test, str) else model.test


def _words(model: Model) -> Iterable[Word]:
    return class_as_guesses(model, "best_in_class")


def _of_any_function(model: Model, costs: Costs) -> Num:
    return dot(_tested(model, "bayes_risk"), [model.arithmetic.minimum(row) for row in costs])


def _of_the_class(model: Model, costs: Costs) -> Num:
    asked = _tested(model, "best_in_class")
    risks = [dot(asked, [row[g] for row, g in zip(costs, h, strict=True)]) for h in _words(model)]
    return model.arithmetic.minimum(risks)


def _floor(
    name: str, least: Callable[[Model, Costs], Num], latex: str, among: str, in_class: bool
) -> Entry:
    def value(case: Instance) -> Num:
        model, total = case.model, 0
        for f, chance in model.nature.listed().merged().items():
            shown = observed(f, model.r, model.noise)
            costs = [[dot(losses, labels) for losses in model.loss.matrix] for labels in shown]
            total += chance * least(model, costs)
        return total

    def work(case: Instance) -> int:
        model = case.model
        at_an_input = model.r * len(model.loss.matrix) + in_class * len(model.hypotheses or ())
        return 3 * model.nature.count * model.n * at_an_input

    def check(case: Instance) -> None:
        model = case.model
        model.nature.listed()
        least(model, [[0] * len(model.loss.matrix)] * model.n)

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
    _floor("bayes_risk", _of_any_function, "R^{*}", "any function", False),
    _floor("best_in_class", _of_the_class, r"R^{*}_{\mathcal{H}}", "a word of the class", True),
)
