"""Curves that have been computed, and how they are shown and exported."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from types import ModuleType
from typing import TYPE_CHECKING, Any, overload

from otsproof.api import guard
from otsproof.api.closed_forms import ClosedForm
from otsproof.api.results import Result
from otsproof.engine import draws, table
from otsproof.engine.draws import chances_work
from otsproof.formats.problem import Problem, model_of, parameters_of
from otsproof.language import printing
from otsproof.language.evaluation import Instance
from otsproof.language.terms import Term
from otsproof.model.gmp import mpq
from otsproof.model.numbers import decimal, rises_of, show
from otsproof.report import latex, notes, plots, tables
from otsproof.report.data import as_json, what_was_read
from otsproof.report.document import Document, Grid, Picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Context:
    """What is shown beside a problem's curves. It is computed only once it is asked for."""

    def __init__(
        self,
        problem: Problem,
        sizes: range,
        reads_prior: bool,
        chances: range,
        terms: Mapping[str, Term],
    ) -> None:
        self.terms = terms
        """By title, the columns that are not just a learner's cost."""
        self.model, self.parameters = model_of(problem), parameters_of(problem)
        self.sizes, self.reads_prior, self.in_reach = sizes, reads_prior, chances
        self.unfitted: list[str] = []
        """Why an estimator's curve is undefined at some sizes."""
        self.forms: Mapping[str, ClosedForm | str] = {}
        """If they were asked for: each curve's closed form, or why it has none."""

    @cached_property
    def chances(self) -> list[Fraction | None]:
        """That a test point exists, at each size."""
        if self.parameters:
            return []
        found = draws.chances_of_test_point(self.model, self.in_reach)
        return found + [None] * (len(self.sizes) - len(found))

    @cached_property
    def notes(self) -> list[str]:
        model, upto = self.model, self.sizes[-1]
        found = self.unfitted + notes.distinct_inputs(model, upto)
        found += (f"There is {why}." for why in self.forms.values() if isinstance(why, str))
        if self.terms:
            found += notes.test_point_of(self.terms, Instance(model, upto))
        if self.parameters:  # no column says it
            found += notes.test_point_along(model, upto)
        elif self.in_reach != self.sizes:
            found.append(
                f"From size {self.in_reach.stop} on, the probability that a test point exists is "
                f"not computed: it would take {guard.duration(chances_work(model, self.sizes))}. "
                "To insist, use --force (in Python, force=True)."
            )
        if self.reads_prior and table.sizes_that_may_rule_out(model, upto):
            model = model if self.parameters else model.convert(mpq)
            found += notes.ruled_out(table.first_ruled_out(model, upto))
        return found

    @property
    def conditioned(self) -> bool:
        """Whether some cost is given a test point, whose probability has a column."""
        return not self.parameters and self.model.design.can_see_all(self.sizes[-1])

    @property
    def captions(self) -> list[str]:
        """The notes of a table or picture that leaves our hands, and must say all by itself."""
        given = notes.test_point_along(self.model, self.sizes[-1]) if self.conditioned else []
        return given + self.notes


class Curves(Result, Mapping[str, "Curve"]):
    """Several curves on one problem, by a learner's name or a term as it was typed."""

    _title = "Learning curves"
    _no_picture = "a plot needs at most one parameter"

    def __init__(self, problem: Problem, columns: dict[str, list[Any]], context: Context) -> None:
        self._problem, self._columns, self._context = problem, columns, context
        self._model, self._parameters = model_of(problem), parameters_of(problem)
        self.sizes = context.sizes

    def __getitem__(self, name: str) -> Curve:
        return Curve(Curves(self._problem, {name: self._columns[name]}, self._context))

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        return f"Curves({', '.join(map(repr, self))}; sizes {self.sizes[0]}..{self.sizes[-1]})"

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
        if value is None:
            return None
        return _printing().text(value.expression) if self._parameters else show(value)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Numbers are exact text, however long."""
        columns = self._columns.items()
        data: dict[str, Any] = {"sizes": list(self.sizes)}
        data["curves"] = {name: list(map(self._text, values)) for name, values in columns}
        if self._parameters:
            data["breakpoints"] = {
                name: [f and list(map(_printing().text, f.breakpoints)) for f in values]
                for name, values in columns
            }
        else:
            data["test_point_exists"] = list(map(self._text, self._context.chances))
        if self.formulas:
            data["formulas"] = {name: f and f.to_dict() for name, f in self.formulas.items()}
        return data | {"notes": self.notes} | as_json(self._model)

    @property
    def _has_costs(self) -> bool:
        """Whether some column is a learner's cost, to which the chance of a test point applies."""
        return any(title not in self._context.terms for title in self)

    @property
    def _captions(self) -> list[str]:
        return self._context.captions if self._has_costs else self.notes

    @property
    def _what(self) -> str:
        """The label of the values' axis."""
        return "value" if any(title in self._context.terms for title in self) else "expected cost"

    def _exported(self) -> list[tuple[str, list[Any]]]:
        columns = list(self._columns.items())
        if self._context.conditioned and self._has_costs:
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
                return f"${_printing().latex(value.expression)}$"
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
        parts += map(latex.small_print, dict.fromkeys(captions))
        return latex.fragment(parts, [latex.AMSMATH] if self._parameters else [])

    def _table(self) -> Document:
        return what_was_read(self._model)

    def _preamble(self) -> Document:
        return [
            tables.problem_block(self._problem),
            f"{notes.MEAN_OF_ALL} Every value is exact. The decimals are rounded.",
        ]

    def _document(self) -> Document:
        label, captions = tables.size_label(self._model), self._captions
        if not self._parameters:
            start, chances = self.sizes[0], self._context.chances if self._has_costs else ()
            forms = {name: form for name, form in self.formulas.items() if form}
            limits = {name: form.limit for name, form in forms.items()}
            plot = partial(plots.curves, self._columns, label, self._what, captions, start, limits)
            values = tables.curve_table(label, self._columns, chances, start)
            lines = (form._lines() for form in forms.values())
            return [values, *lines, *self.notes, Picture("curves", self._title, plot)]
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
        document: Document = [Grid([what, label, "where", value], rows), *self.notes]
        (parameter, *others) = self._parameters.ranges

        def draw() -> Figure:
            traces = {f"{name}, size {m}": f._points() for (name, m), f in found.items() if f}
            return plots.functions(traces, parameter, captions, self._what)

        return document if others else [*document, Picture("curves", self._title, draw)]


def _printing() -> ModuleType:
    from otsproof.symbolic import printing as of_formulas  # loads sympy

    return of_formulas


class Curve(Result, Sequence[Any]):
    """One learner's expected cost, or one term. `curve[m]` is its value at size m.

    A value is a `Fraction`, None where it is undefined, or a `Formula` if the problem has
    parameters.
    """

    _title = "Learning curve"
    _no_picture = Curves._no_picture

    def __init__(self, alone: Curves) -> None:
        self._alone, (self._values,) = alone, alone._columns.values()
        self.sizes = alone.sizes

    @overload
    def __getitem__(self, size: int) -> Any: ...
    @overload
    def __getitem__(self, size: slice) -> list[Any]: ...
    def __getitem__(self, size: int | slice) -> Any:
        start = self.sizes[0]
        padded = [None] * start + self._values if start else self._values
        if isinstance(size, slice):
            return [padded[m] for m in range(len(padded))[size] if m >= start]
        if range(len(padded))[size] < start:
            raise IndexError(f"this curve starts at size {start}")
        return padded[size]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __reversed__(self) -> Iterator[Any]:
        return iter(self._values[::-1])

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """The first size with this value."""
        for size in range(self.sizes.stop)[start:stop]:
            if size in self.sizes and self[size] == value:
                return size
        raise ValueError(f"{value!r} is not on this curve")

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve | list | tuple) and self._values == list(other)

    def __repr__(self) -> str:
        shown = map(str if self._alone._parameters else tables.exact_text, self._values)
        return f"Curve([{', '.join(shown)}])"

    @property
    def rises(self) -> list[int]:
        """The sizes at which the value is above that of the size before."""
        guard.needs_numbers(self._alone._parameters, "rises")
        return [self.sizes[place] for place in rises_of(self._values)]

    def to_dict(self) -> dict[str, Any]:
        return self._alone.to_dict()

    def to_csv(self) -> str:
        return self._alone.to_csv()

    def to_latex(self) -> str:
        return self._alone.to_latex()

    def _table(self) -> Document:
        return self._alone._table()

    def _preamble(self) -> Document:
        return self._alone._preamble()

    def _document(self) -> Document:
        return self._alone._document()
