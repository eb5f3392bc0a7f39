"""The one place that picks how a quantity is computed, and says what that will cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar

from otsproof.engine import experiments, information, reference, spread, table
from otsproof.engine.estimates import fast_paths as work
from otsproof.engine.estimates import learners as rule_work
from otsproof.engine.estimates.experiments import information_work, law_work, reference_law_work
from otsproof.engine.estimates.prices import OUT_OF_REACH, at_each
from otsproof.engine.estimates.tables import forecasts_work, reference_work, spread_work, table_work
from otsproof.engine.estimates.version_spaces import risk_laws_work, version_spaces_work
from otsproof.engine.fast import (
    conjugate,
    counts,
    differences,
    forecasts,
    label_counts,
    one_input,
    radial,
    risk_laws,
    seen_sets,
    shells,
    subcubes,
    version_spaces,
)
from otsproof.engine.outcomes import variance
from otsproof.engine.quantities import (
    MEAN_COST,
    RISK_LAW,
    WORST_RISK_LAW,
    CostVariance,
    Information,
    MeanCost,
    Quantity,
)
from otsproof.engine.variables import Variables
from otsproof.model.arithmetic import EXACT
from otsproof.model.core import Model
from otsproof.model.errors import InputError, quoted, suggestion
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner
from otsproof.model.number_types import Num
from otsproof.model.numbers import result

QUICK = 3000
"""A path that takes fewer microseconds than this is taken without looking further."""

T = TypeVar("T")
AtSizes: TypeAlias = Callable[[Model, Learner, Sequence[int]], T]


class Method(NamedTuple):
    """How a path computes one quantity at rising sizes, and in how many microseconds."""

    values: AtSizes[Sequence[Num]]
    estimate: AtSizes[float]


@dataclass(frozen=True)
class Path:
    name: str
    method: Callable[[Quantity], Method | None]
    suits: AtSizes[bool] = lambda model, learner, sizes: True
    """Whether the problem and the learner have the structure that it needs."""
    reading: int = 0
    """The calls that it makes for each label of each target, even to estimate its work."""
    worthwhile: int = 0
    """Its estimate takes long enough to be left out where another path needs fewer microseconds."""
    any_design: bool = False
    log_loss: bool = False

    def offer(
        self, model: Model, learner: Learner, sizes: Sequence[int], quantity: Quantity
    ) -> Method | None:
        """None where the path does not serve."""
        method = self.method(quantity)
        in_scope = (self.any_design or model.design.independent) and (
            self.log_loss or not model.loss.is_log
        )
        return method if method and in_scope and self.suits(model, learner, sizes) else None


def _on_table(
    quantity: Quantity, model: Model, learner: Learner, sizes: Sequence[int]
) -> list[Num]:
    if model.arithmetic is EXACT:
        model = model.convert(mpq)  # GMP's rationals are several times faster than Fraction
    match quantity:
        case MeanCost():
            return [table.mean_cost(model, learner, m) for m in sizes]
        case CostVariance(over):
            return [variance(spread.cost_outcomes(model, [learner], m, over)) for m in sizes]
        case Information(of_choice=True):
            return [information.of_choice(model, learner, m) for m in sizes]
        case Information():
            return [information.of_target(model, m) for m in sizes]
        case Variables():
            return [experiments.joint_law(model, learner, m, quantity) for m in sizes]


def _table_work(quantity: Quantity, model: Model, learner: Learner, sizes: Sequence[int]) -> int:
    match quantity:
        case MeanCost():
            return table_work(model, learner, sizes)
        case CostVariance(over):
            return sum(spread_work(model, learner, m, over) for m in sizes)
        case Information():
            return sum(information_work(model, learner, m, quantity) for m in sizes)
        case Variables():
            return at_each(sizes, lambda m: law_work(model, learner, m, quantity))


def _any_quantity(quantity: Quantity) -> Method:
    return Method(partial(_on_table, quantity), partial(_table_work, quantity))


def _mean_cost(
    values: AtSizes[Sequence[Num]], estimate: AtSizes[float]
) -> Callable[[Quantity], Method | None]:
    return lambda quantity: Method(values, estimate) if quantity == MEAN_COST else None


def _risk_laws(quantity: Quantity) -> Method | None:
    if quantity not in (RISK_LAW, WORST_RISK_LAW):
        return None
    return Method(partial(risk_laws.laws, worst=quantity == WORST_RISK_LAW), risk_laws_work)


def _by_reference(
    quantity: Quantity, model: Model, learner: Learner, sizes: Sequence[int]
) -> list[Num]:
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


def _any_quantity_literally(quantity: Quantity) -> Method:
    return Method(partial(_by_reference, quantity), partial(_reference_work, quantity))


TABLE = Path("table", _any_quantity, any_design=True, log_loss=True)
PATHS = {
    path.name: path
    for path in (
        Path(
            "seen-sets",
            _mean_cost(seen_sets.costs, work.seen_sets_work),
            seen_sets.serves,
            log_loss=True,
        ),
        Path(
            "forecasts",
            _mean_cost(forecasts.costs, forecasts_work),
            forecasts.serves,
            log_loss=True,
        ),
        TABLE,
        Path(
            "conjugate",
            _mean_cost(conjugate.costs, work.conjugate_work),
            conjugate.serves,
        ),
        Path("radial", _mean_cost(radial.costs, work.radial_work), radial.serves),
        Path(
            "subcubes",
            _mean_cost(subcubes.costs, work.subcubes_work),
            subcubes.serves,
        ),
        Path(
            "counts",
            _mean_cost(counts.costs, work.counts_work),
            counts.serves,
            reading=5,
        ),
        Path(
            "version-spaces",
            _mean_cost(version_spaces.costs, version_spaces_work),
            version_spaces.serves,
            reading=20,
        ),
        Path(
            "risk-laws",
            _risk_laws,
            risk_laws.serves,
            reading=20,
        ),
        Path(
            "one-input",
            _mean_cost(one_input.costs, rule_work.one_input_work),
            one_input.serves,
        ),
        Path(
            "label-counts",
            _mean_cost(label_counts.costs, rule_work.label_counts_work),
            label_counts.serves,
            reading=1,
            worthwhile=25_000,
        ),
        Path(
            "shells",
            _mean_cost(shells.costs, rule_work.shells_work),
            shells.serves,
            reading=1,
        ),
        Path(
            "differences",
            _mean_cost(differences.costs, rule_work.differences_work),
            differences.serves,
            reading=20,
            worthwhile=25_000,
        ),
        Path("reference", _any_quantity_literally, any_design=True, log_loss=True),
    )
}
ENGINES = ("auto", *PATHS)


def plan(
    model: Model, learner: Learner, sizes: Sequence[int], quantity: Quantity = MEAN_COST
) -> tuple[Path, int]:
    """The path for these rising sizes, and an estimate of its work in microseconds."""
    if model.engine not in ENGINES:
        known = suggestion(model.engine, ENGINES)
        raise InputError(f"there is no engine {quoted(model.engine)}; {known}")
    sizes = _defined(model, learner, sizes, quantity)
    if model.arithmetic is not EXACT or not sizes:
        return TABLE, _table_work(quantity, model, learner, sizes)
    names = [model.engine] if model.engine != "auto" else [n for n in PATHS if n != "reference"]
    best: tuple[Path, float] | None = None
    for path in (PATHS[name] for name in names):
        if best and best[1] < path.worthwhile + path.reading * model.nature.count * model.n:
            continue
        if method := path.offer(model, learner, sizes, quantity):
            estimate = method.estimate(model, learner, sizes)
            if best is None or estimate < best[1]:
                best = path, estimate
            if estimate < QUICK:
                break
    if best is None:
        raise _does_not_apply(model.engine, learner, quantity)
    return best[0], int(min(best[1], OUT_OF_REACH))


def _defined(model: Model, learner: Learner, sizes: Sequence[int], quantity: Quantity) -> list[int]:
    named = isinstance(quantity, Variables)  # then each has been asked whether it is defined
    return [m for m in sizes if model.defined(m, quantity.tested) and (named or learner.defined(m))]


def _does_not_apply(engine: str, learner: Learner, quantity: Quantity) -> InputError:
    what = quantity.name if isinstance(quantity, Information) else learner.name
    return InputError(f"the engine {engine} does not apply to {what} on this problem")


def costs(
    model: Model,
    learner: Learner,
    sizes: Sequence[int],
    path: Path | None = None,
    quantity: Quantity = MEAN_COST,
) -> list[Num | None]:
    """The quantity at each of these rising sizes: an exact number for an exact model, or None."""
    defined = _defined(model, learner, sizes, quantity)
    if not defined:
        return [None] * len(sizes)
    path = path or plan(model, learner, defined, quantity)[0]
    if (method := path.offer(model, learner, defined, quantity)) is None:
        raise _does_not_apply(path.name, learner, quantity)
    values = method.values(model, learner, defined)
    if model.arithmetic is EXACT and not isinstance(quantity, Variables):
        values = [result(value) for value in values]
    found = dict(zip(defined, values, strict=True))
    return [found.get(size) for size in sizes]


def cost(model: Model, learner: Learner, size: int) -> Num | None:
    return costs(model, learner, [size])[0]
