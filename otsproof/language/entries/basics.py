"""Sizes, lists, functions of numbers, the mean cost, and predicates."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain

from otsproof.engine import cube, negative_type, spread
from otsproof.engine.forms import curves
from otsproof.engine.quantities import MEAN_COST, CostVariance
from otsproof.language.evaluation import Instance
from otsproof.language.registry import Argument, Entry, Sign, Type, register
from otsproof.language.terms import COST, Call, Option, Term
from otsproof.model.arithmetic import EXACT, Truth, Undefined
from otsproof.model.core import Model
from otsproof.model.errors import InputError
from otsproof.model.learners import BUILT_IN
from otsproof.model.number_types import Num
from otsproof.model.numbers import is_formula

# Files rely on these names, and none of them tells one input from another.
_builtin = partial(Entry, reserved=True, symmetric=True)


# Numbers

register(
    _builtin(
        "m",
        Type.NUMBER,
        (),
        lambda case: case.m * Fraction(1),
        latex="m",
        example="m",
        meaning="the size of the training set",
        notation="$m$ is the size of the training set",
        sign=lambda case: "positive" if case.m else "not negative",
        static=True,
    ),
    _builtin(
        "n",
        Type.NUMBER,
        (),
        lambda case: Fraction(case.model.n),
        latex="n",
        example="n",
        meaning="the number of inputs",
        notation="$n$ is the number of inputs",
        sign="positive",
        static=True,
    ),
    _builtin(
        "r",
        Type.NUMBER,
        (),
        lambda case: Fraction(case.model.r),
        latex="r",
        example="r",
        meaning="the number of labels",
        notation="$r$ is the number of labels",
        sign="positive",
        static=True,
    ),
    _builtin(
        "noise",
        Type.NUMBER,
        (),
        lambda case: 1 - case.model.noise[0][0][0] if case.model.noise else Fraction(0),
        latex=r"\mathrm{noise}",
        example="noise",
        meaning="the noise, where it is a rate",
        sign="not negative",
    ),
)


# Lists


def _function_weights(model: Model, which: str) -> cube.WordWeights:
    """Those of the prior or the truth. They are undefined if a stochastic target has weight."""
    weights = (model.prior if which == "prior" else model.nature).listed().merged()
    for target in [target for target in weights if not isinstance(target, bytes)]:
        model.arithmetic.require_nonzero(model.arithmetic.equal(weights[target], 0))
    return {f: weight for f, weight in weights.items() if isinstance(f, bytes)}


def _chances(which: str, case: Instance) -> list[Num]:
    """One 0 stands for all the functions that are not listed."""
    chances = list(_function_weights(case.model, which).values())
    return chances if len(chances) == case.model.r**case.model.n else [*chances, 0]


def _check_test(case: Instance) -> None:
    if isinstance(case.model.test, str):
        raise InputError(f"test is {case.model.test} here, so it has no weights to speak of")


def _list(name: str, values: Callable[[Instance], list[Num]], meaning: str) -> Entry:
    latex = rf"\mathrm{{{name}}}"
    return _builtin(name, Type.LIST, (), values, latex=latex, example=name, meaning=meaning)


register(
    _list("sampling", lambda case: list(case.model.sampling), "the inputs' chances to be drawn"),
    replace(
        _list("test", lambda case: list(case.model.test), "their chances to be tested, if fixed"),
        check=_check_test,
    ),
    _list("loss", lambda case: list(chain(*case.model.loss.matrix)), "the entries of the loss"),
    _list("prior", partial(_chances, "prior"), "the functions' chances under the prior"),
    _list("truth", partial(_chances, "truth"), "their chances under the truth"),
)


# Functions of numbers


def _greatest(case: Instance, *values: Num) -> Num:
    return -case.model.arithmetic.minimum([-value for value in values])


def _least(case: Instance, *values: Num) -> Num:
    return case.model.arithmetic.minimum(values)


def _absolute(case: Instance, value: Num) -> Num:
    return _greatest(case, -value, value)


register(
    _builtin(
        "abs",
        Type.NUMBER,
        (Argument(Type.NUMBER),),
        _absolute,
        closed=_absolute,
        latex=r"\left|#1\right|",
        example="abs(m - n)",
        meaning="the absolute value",
        sign="not negative",
        static=True,
    ),
    _builtin(
        "min",
        Type.NUMBER,
        (Argument(Type.NUMBER, many=True),),
        _least,
        closed=_least,
        latex=r"\min\left(#*\right)",
        example="min(sampling, 1/3)",
        meaning="the least of some numbers and lists",
        static=True,
    ),
    _builtin(
        "max",
        Type.NUMBER,
        (Argument(Type.NUMBER, many=True),),
        _greatest,
        closed=_greatest,
        latex=r"\max\left(#*\right)",
        example="max(prior)",
        meaning="the greatest",
        static=True,
    ),
)


# Statistics of a learner


def sign_of_costs(case: Instance) -> Sign:
    losses = (value for row in case.model.loss.entries for value in row)
    return "not negative" if all(not is_formula(v) and v >= 0 for v in losses) else "unknown"


def _check_variance(case: Instance, learner: Term, size: Term, over: Option) -> None:
    if over.name != "training-sets":
        case.model.nature.listed()


register(
    _builtin(
        COST,
        Type.NUMBER,
        (Argument(Type.LEARNER), Argument(Type.SIZE)),
        lambda case, learner, size: case.statistic(learner, size),
        latex=r"#1\left(#2\right)",
        example="bayes(m + 1)",
        meaning="the expected cost at a size, by any learner's name",
        notation="a learner's name on a size is its expected cost at that size",
        sign=sign_of_costs,
        needs=lambda case, name, size: [(name, size, MEAN_COST)],
        closed=lambda case, name, size: curves.cost(case.model, case.learner(name), size),
        needs_test_point=True,
    ),
    _builtin(
        "variance",
        Type.NUMBER,
        (
            Argument(Type.LEARNER),
            Argument(Type.SIZE),
            Argument(Type.OPTION, among=spread.OVER, keyword="over"),
        ),
        lambda case, learner, size, over: case.statistic(learner, size, CostVariance(over)),
        latex=r"\mathrm{Var}_{#3}\left(#1, #2\right)",
        example='variance(bayes, m, over="targets")',
        meaning='the variance of the cost; or over `"training-sets"`, or `"both"`',
        notation="a variance with a subscript is that of the expected cost, given what it names",
        usage='write variance(bayes, m, over="targets"), or over="training-sets"',
        sign="not negative",
        check=_check_variance,
        needs=lambda case, name, size, over: [(name, size, CostVariance(over))],
        needs_test_point=True,
    ),
)


# Predicates


def _is_relative_ideal(case: Instance, which: Call) -> Truth:
    model = case.model
    weights = _function_weights(model, which.name)
    if model.r != 2:
        raise Undefined
    if model.arithmetic is EXACT:
        return cube.is_ideal(weights, model.n)
    return cube.ideal_condition(weights, model.n, model.arithmetic)


def _is_negative_type(case: Instance, loss: Call) -> Truth:
    model = case.model
    if model.arithmetic is EXACT and model.r > 4:
        return negative_type.is_negative_type(model)
    return negative_type.negative_type_condition(model.label_losses, model.arithmetic)


register(
    _builtin(
        "relative_ideal",
        Type.TRUTH,
        (Argument(Type.LIST, among=("prior", "truth"), unevaluated=True),),
        _is_relative_ideal,
        latex=r"\left(#1\mbox{ is a relative ideal}\right)",
        example="relative_ideal(prior)",
        meaning="whether the prior, or the `truth`, is a relative ideal; for two labels",
        usage="write relative_ideal(prior)",
    ),
    _builtin(
        "negative_type",
        Type.TRUTH,
        (Argument(Type.LIST, among=("loss",), unevaluated=True),),
        _is_negative_type,
        latex=r"\left(#1\mbox{ is of negative type}\right)",
        example="negative_type(loss)",
        meaning="whether the loss is of negative type",
        usage="write negative_type(loss)",
        check=lambda case, loss: BUILT_IN["gibbs"].check(case.model),
    ),
)
