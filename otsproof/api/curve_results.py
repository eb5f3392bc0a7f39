"""Curves that have been computed, and how they are shown and exported."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from otsproof.api import job
from otsproof.api.closed_forms import ClosedForm
from otsproof.api.results import ByName, Result
from otsproof.engine import draws
from otsproof.engine.draws import chances_work
from otsproof.formats.problem import Problem, model_of, parameters_of
from otsproof.language import printing
from otsproof.language.evaluation import Instance
from otsproof.language.terms import Term
from otsproof.model.learners import Learner
from otsproof.model.number_types import Num
from otsproof.model.numbers import decimal, rises_of, show
from otsproof.report import latex, notes, plots, tables
from otsproof.report.data import as_json
from otsproof.report.definitions import UsedDefinitions
from otsproof.report.document import Document, Grid, Picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from otsproof.api.formulas import Formula

CurveValue: TypeAlias = "Num | Formula | None"
"""A curve's value at one size: a formula if the problem has parameters, and None if undefined."""


@dataclass
class CurveContext:
    """What is shown beside a problem's curves. The costly parts are computed on first use."""

    problem: Problem
    sizes: Sequence[int]
    sizes_with_chance: Sequence[int]
    """The sizes at which the chance that a test point exists is within reach."""
    uses_prior: bool
    """Whether some learner reads the prior."""
    terms: Mapping[str, Term]
    """By title, the curves that are not just a learner's cost."""
    forms: Mapping[str, ClosedForm | str]
    """Each curve's closed form, or why it has none, if closed forms were asked for."""
    unfitted: list[str]
    """Why an estimator's curve is undefined at some sizes."""
    learners: Mapping[str, Learner]

    @cached_property
    def definitions(self) -> UsedDefinitions:
        return UsedDefinitions(self.problem, self.terms.values(), self.learners)

    @cached_property
    def chances(self) -> list[Fraction | None]:
        """The probability that a test point exists, at each size."""
        if parameters_of(self.problem):
            return []
        found = draws.chances_of_test_point(model_of(self.problem), self.sizes_with_chance)
        return found + [None] * (len(self.sizes) - len(found))

    @cached_property
    def notes(self) -> list[str]:
        model, upto = model_of(self.problem), self.sizes[-1]
        own = [f"There is {why}." for why in self.forms.values() if isinstance(why, str)]
        own += notes.test_point_of(self.terms, Instance(model, upto))
        if parameters_of(self.problem):  # no column has the chance of a test point
            own += notes.test_point_along(model, upto)
        elif self.sizes_with_chance != self.sizes:
            first = self.sizes[len(self.sizes_with_chance)]
            own.append(
                f"From size {first} on, the probability that a test point "
                "exists is not computed: it would take "
                f"{job.duration(chances_work(model, self.sizes))}. {job.TO_INSIST}"
            )
        return self.unfitted + job.shared_notes(model, upto, self.uses_prior, own)


class _CurveTable(Result):
    """The values of one curve or several, and how they are shown and exported."""

    _no_picture = "a plot needs at most one parameter"

    def __init__(self, columns: Mapping[str, Sequence[CurveValue]], context: CurveContext) -> None:
        super().__init__(context.problem)
        self._columns: Mapping[str, Sequence[Any]] = columns
        self._context, self._parameters = context, parameters_of(context.problem)
        self.sizes = context.sizes

    @property
    def notes(self) -> list[str]:
        """What a reader should know about how these numbers came about."""
        return self._context.notes

    @property
    def formulas(self) -> dict[str, ClosedForm | None]:
        """With `formula=True`: each curve's closed form, or None. The notes say why."""
        forms = (
            (name, form) for name, form in self._context.forms.items() if name in self._columns
        )
        return {name: form if isinstance(form, ClosedForm) else None for name, form in forms}

    def _text(self, value: Any) -> str | None:
        if self._parameters and value is not None:
            return str(value._text())
        return tables.json_number(value)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Numbers are exact text, however long."""
        columns = self._columns.items()
        data: dict[str, Any] = {"sizes": list(self.sizes)}
        data["curves"] = {name: list(map(self._text, values)) for name, values in columns}
        if self._parameters:
            data["breakpoints"] = {
                name: [f and f._breakpoint_texts() for f in values] for name, values in columns
            }
        else:
            data["test_point_exists"] = list(map(self._text, self._context.chances))
        if self.formulas:
            data["formulas"] = {name: f and f.to_dict() for name, f in self.formulas.items()}
        data |= self._context.definitions.as_json()
        return data | {"notes": self.notes} | as_json(self._model)

    @property
    def _has_costs(self) -> bool:
        """Whether some column is a learner's cost, to which the chance of a test point applies."""
        return any(title not in self._context.terms for title in self._columns)

    @property
    def _conditioned(self) -> bool:
        """Whether some cost is conditioned on a test point, whose probability has a column."""
        can_see_all = self._model.design.can_see_all(self.sizes[-1])
        return self._has_costs and can_see_all and not self._parameters

    @property
    def _captions(self) -> list[str]:
        """The notes of an exported table or a picture, which must stand by itself."""
        given = notes.test_point_along(self._model, self.sizes[-1]) if self._conditioned else []
        return given + self.notes

    @property
    def _what(self) -> str:
        """The label of the values' axis."""
        return (
            "value"
            if any(title in self._context.terms for title in self._columns)
            else "expected cost"
        )

    def _exported(self) -> list[tuple[str, Sequence[Any]]]:
        columns = list(self._columns.items())
        if self._conditioned:
            columns.append((tables.TEST_POINT_EXISTS, self._context.chances))
        return columns

    def to_csv(self) -> str:
        """For each curve, a column of exact values and one of decimals.

        Where costs are given that a test point exists, two more hold that event's probability.
        """
        header, columns = ["size"], list[Sequence[str | None]]([list(map(str, self.sizes))])
        for name, values in self._exported():
            header.append(name)
            columns.append(list(map(self._text, values)))
            if not self._parameters:
                header.append(f"{name} (decimal)")
                columns.append([None if v is None else decimal(v, 12) for v in values])
        return tables.to_csv(header, zip(*columns, strict=True))

    def to_latex(self) -> str:
        """A `tabular`, its formulas and its notes. An overlong fraction is given as a decimal."""

        def cell(value: Any) -> str:
            if value is None:
                return "--"
            if self._parameters:
                return f"${value.latex()}$"
            return latex.number(value)

        names, columns = zip(*self._exported(), strict=True)
        header = [f"${self._model.design.symbol}$".replace("′", "'")]
        terms = self._context.terms
        header += (
            f"${printing.latex(terms[name])}$" if name in terms else latex.text(name)
            for name in names
        )
        rows = [
            [str(size), *map(cell, row)] for size, *row in zip(self.sizes, *columns, strict=True)
        ]
        forms = [form._in_latex() for form in self.formulas.values() if form]
        captions = self._captions
        if forms:  # a formula reaches the sizes past the table's last
            captions = [*notes.test_point_along(self._model, self._model.n), *captions]
        if self._parameters:
            ranges = self._parameters.ranges.items()
            spans = (f"{show(low)} <= {name} <= {show(high)}" for name, (low, high) in ranges)
            captions = [f"The formulas are for {' and '.join(spans)}.", *captions]
        parts = [latex.tabular(header, rows, "r" + "c" * len(names)), *forms]
        parts += self._context.definitions.in_latex()
        parts += map(latex.small_print, dict.fromkeys(captions))
        return latex.fragment(parts, [latex.AMSMATH] if self._parameters else [])

    def _preamble(self) -> Document:
        exact = "Every value is exact. The decimals are rounded."
        return [*super()._preamble(), f"{notes.MEAN_OF_ALL} {exact}"]

    def _document(self) -> Document:
        if self._parameters:
            return self._formula_document(list(self._parameters.ranges))
        label, captions = tables.size_label(self._model), self._captions
        sizes, chances = self.sizes, self._context.chances if self._has_costs else ()
        forms = {name: form for name, form in self.formulas.items() if form}
        limits = {name: form.limit for name, form in forms.items()}
        plot = partial(plots.curves, self._columns, label, self._what, captions, sizes, limits)
        values = tables.curve_table(label, self._columns, chances, sizes)
        lines = (form._lines() for form in forms.values())
        where = self._context.definitions.document()
        return [values, *where, *lines, *self.notes, Picture("curves", Curves._title, plot)]

    def _formula_document(self, parameters: Sequence[str]) -> Document:
        label, captions = tables.size_label(self._model), self._captions
        found = {
            (name, m): f
            for name, values in self._columns.items()
            for m, f in zip(self.sizes, values, strict=True)
        }
        rows = [
            [name, str(m), where, value]
            for (name, m), formula in found.items()
            for value, where in (formula._lines() if formula else [("undefined", "everywhere")])
        ]
        what, value = ("term", "value") if self._what == "value" else ("learner", "cost")
        table = Grid([what, label, "where", value], rows)
        document: Document = [table, *self._context.definitions.document(), *self.notes]
        (parameter, *others) = parameters

        def draw() -> Figure:
            traces = {f"{name}, size {m}": f._points() for (name, m), f in found.items() if f}
            return plots.functions(traces, parameter, captions, self._what)

        return document if others else [*document, Picture("curves", Curves._title, draw)]


class Curves(_CurveTable, ByName["Curve"]):
    """Several curves on one problem, by a learner's name or a term as it was typed."""

    _title = "Learning curves"

    def __init__(self, columns: Mapping[str, Sequence[CurveValue]], context: CurveContext) -> None:
        super().__init__(columns, context)
        self._parts = {title: Curve(title, values, context) for title, values in columns.items()}

    def __repr__(self) -> str:
        return f"Curves({', '.join(map(repr, self))}; sizes {self.sizes[0]}..{self.sizes[-1]})"


class Curve(_CurveTable, Sequence[Any]):
    """A learner's expected cost, or a term. `curve[m]` is its value at size m.

    A value is a `Fraction`, None where it is undefined, or a `Formula` if the problem has
    parameters.
    """

    _title = "Learning curve"

    def __init__(self, title: str, values: Sequence[CurveValue], context: CurveContext) -> None:
        super().__init__({title: values}, context)
        self._values: list[Any] = list(values)
        self._by_size = dict(zip(self.sizes, self._values, strict=True))

    @overload
    def __getitem__(self, size: int) -> Any: ...
    @overload
    def __getitem__(self, size: slice) -> list[Any]: ...
    def __getitem__(self, size: int | slice) -> Any:
        asked = range(self.sizes[-1] + 1)[size]
        if isinstance(asked, range):
            return [self._by_size[m] for m in asked if m in self._by_size]
        if asked < self.sizes[0]:
            raise IndexError(f"this curve starts at size {self.sizes[0]}")
        if asked not in self._by_size:
            raise IndexError(f"this curve skips size {asked}; for every size, give upto")
        return self._by_size[asked]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __reversed__(self) -> Iterator[Any]:
        return iter(self._values[::-1])

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """The first size with this value."""
        for size in range(self.sizes[-1] + 1)[start:stop]:
            if size in self.sizes and self[size] == value:
                return size
        raise ValueError(f"{value!r} is not on this curve")

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve | list | tuple) and self._values == list(other)

    def __repr__(self) -> str:
        shown = map(str if self._parameters else tables.exact_text, self._values)
        return f"Curve([{', '.join(shown)}])"

    @property
    def rises(self) -> list[int]:
        """The sizes at which the value is above that of the size before."""
        job.needs_numbers(self._problem, "rises")
        return [self.sizes[place] for place in rises_of(self._values)]
