"""Distributions that have been computed, and how they are shown."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import accumulate, permutations
from typing import Any

from otsproof.api.results import Result
from otsproof.engine import outcomes
from otsproof.engine.outcomes import Outcome
from otsproof.formats.problem import Problem, model_of
from otsproof.formats.writing import spell_target
from otsproof.language import printing
from otsproof.language.terms import Term
from otsproof.model.arithmetic import Undefined
from otsproof.model.errors import InputError, quoted, suggestion
from otsproof.model.gmp import mpq
from otsproof.model.number_types import Num
from otsproof.model.numbers import Irrational, balanced_sum, exact, fraction, result, show
from otsproof.report import latex, plots
from otsproof.report.data import as_json, what_was_read
from otsproof.report.document import Document, Grid, GridCell, Heading, Picture, Typeset
from otsproof.report.tables import exact_text, problem_block

MAX_ROWS = 24
_SUMMARY = ("mean", "variance", "best", "worst")
_GIVEN = {"targets": "E(c | f)", "training-sets": "E(c | d)", "both": "E(c | f, d)"}
_IN_WORDS = {
    "targets": "target",
    "training-sets": "training set",
    "both": "target and training set",
}


def _if_defined(statistic: Callable[..., Num], atoms: list[Outcome], i: int) -> Num | None:
    try:
        return result(statistic(atoms, i))
    except Undefined:  # ∞ − ∞
        return None


def _total(terms: Iterable[Num]) -> Fraction:
    return fraction(balanced_sum(map(mpq, terms)))


@dataclass(frozen=True)
class Distribution:
    """One learner's cost as a random variable."""

    chances: dict[Num, Fraction]
    """Each cost, rising, with its probability. A cost is a `Fraction`, or has logarithms."""
    mean: Num
    variance: Num | None
    """None if the mean is infinite."""
    best: Num
    worst: Num
    best_case: str
    """A target, a training set or both at which the cost is `best`."""
    worst_case: str

    def __repr__(self) -> str:
        shown = (f"{key}={exact_text(getattr(self, key))}" for key in _SUMMARY)
        return f"Distribution({', '.join(shown)})"

    def at_least(self, cost: object) -> Fraction:
        """The probability of this cost or more."""
        least = cost if isinstance(cost, Irrational) else exact(cost)
        return _total(p for value, p in self.chances.items() if value >= least)

    def _tails(self) -> list[tuple[Num, Fraction, Fraction]]:
        tails = reversed(list(accumulate(reversed(self.chances.values()))))
        return list(zip(self.chances, self.chances.values(), tails, strict=True))


class Spread(Result, Mapping[str, Distribution]):
    """A `Distribution` for each learner's name, or for each variable as it was typed."""

    _title = "The spread of the cost"

    def __init__(
        self,
        problem: Problem,
        laws: Mapping[str, tuple[list[Outcome], int]],
        size: int,
        over: str,
        test_point_exists: Fraction | None,
        notes: list[str],
        terms: Mapping[str, Term] | None = None,
    ) -> None:
        self.test_point_exists = test_point_exists
        """The probability of the event that all is given, or None if it was not computed."""
        self.notes = notes
        """What the numbers are given, and what they are means over."""
        self._problem, self._size, self._over = problem, size, over
        self._terms = terms or {}
        """By title, the variables that stand in place of a cost."""
        self._laws = laws
        """Each one's atoms, and its place among their scores."""
        self._distributions = {name: self._distribution(*law) for name, law in laws.items()}

    def _distribution(self, atoms: list[Outcome], i: int) -> Distribution:
        by_cost: dict[Num, list[Num]] = defaultdict(list)
        for atom in atoms:
            by_cost[atom.values[i]].append(atom.chance)
        chances = {result(cost): _total(by_cost[cost]) for cost in sorted(by_cost)}
        mean, variance = (_if_defined(f, atoms, i) for f in (outcomes.mean, outcomes.variance))
        best, worst = (pick(atoms, key=lambda a: a.values[i]) for pick in (min, max))
        return Distribution(
            chances, mean, variance, min(chances), max(chances), self._case(best), self._case(worst)
        )

    def _case(self, atom: Outcome) -> str:
        model, parts = model_of(self._problem), []
        if atom.target is not None:
            parts.append(f"target {spell_target(model.labels, atom.target)}")
        if atom.sample is not None:
            parts.append(f"training set {model.spell_training(atom.sample.training)}")
        return ", ".join(parts)

    def __getitem__(self, name: str) -> Distribution:
        return self._distributions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._distributions)

    def __len__(self) -> int:
        return len(self._distributions)

    def __repr__(self) -> str:
        return f"Spread({', '.join(map(repr, self))}; size {self._size}, over {self._over})"

    def _position(self, name: str) -> int:
        names = list(self)
        if not isinstance(name, str):
            raise InputError(f"give a learner's name as text: {', '.join(map(quoted, names))}")
        if name not in names:
            raise InputError(f"there is no learner {quoted(name)} here; {suggestion(name, names)}")
        return names.index(name)

    @property
    def _rivals(self) -> list[str]:
        """Those that share their outcomes, and so can be compared."""
        return [] if self._over == "outcomes" else list(self)

    def beats(self, winner: str, loser: str) -> Fraction:
        """The probability that the first learner costs strictly less than the second."""
        i, j = self._position(winner), self._position(loser)
        if not self._rivals:
            raise InputError("each variable has its own outcomes; to compare two, ask for P(X < Y)")
        return _total(a.chance for a in self._laws[winner][0] if a.values[i] < a.values[j])

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        learners = {
            name: {
                "distribution": [
                    dict(zip(("cost", "probability", "at_least"), map(show, row), strict=True))
                    for row in d._tails()
                ],
                **{key: None if (v := getattr(d, key)) is None else show(v) for key in _SUMMARY},
                "best_case": d.best_case,
                "worst_case": d.worst_case,
                "beats": {
                    other: show(self.beats(name, other)) for other in self._rivals if other != name
                },
            }
            for name, d in self.items()
        }
        chance = None if self.test_point_exists is None else show(self.test_point_exists)
        asked = {"size": self._size, "over": self._over, "learners": learners}
        asked |= {"test_point_exists": chance, "notes": self.notes}
        return asked | as_json(model_of(self._problem))

    def to_latex(self) -> str:
        """What `--latex` prints: the tables, with their notes."""
        return latex.fragment(latex.blocks(self._document()))

    def _heading(self, name: str) -> Heading:
        if name in self._terms:
            text = f"{name} at m = {self._size}"
            typeset = f"${printing.latex(self._terms[name])}$ at $m = {self._size}$"
        else:
            text = f"{name}: {_GIVEN[self._over]} at size {self._size}"
            given = _IN_WORDS[self._over]
            typeset = latex.text(
                f"{name}: the expected cost at size {self._size}, given the {given}"
            )
        return Heading(Typeset(text, typeset))

    def _table(self) -> Document:
        return what_was_read(model_of(self._problem))

    def _preamble(self) -> Document:
        return [problem_block(self._problem)]

    def _document(self) -> Document:
        given, what = (_GIVEN[self._over], "cost") if self._rivals else ("value", "value")
        document: Document = [*self.notes]
        for name, d in self.items():
            rows: list[list[GridCell]] = [list(map(latex.cell, row)) for row in d._tails()]
            if len(rows) > MAX_ROWS:
                rows[MAX_ROWS // 2 : -MAX_ROWS // 2] = [[f"… {len(rows) - MAX_ROWS} more", "", ""]]
            summary: list[list[GridCell]] = [
                ["mean", latex.cell(d.mean), ""],
                ["variance", latex.cell(d.variance), ""],
            ]
            summary += [
                ["best", latex.cell(d.best), d.best_case],
                ["worst", latex.cell(d.worst), d.worst_case],
            ]
            document += [
                self._heading(name),
                Grid([what, "probability", f"this {what} or more"], rows),
                Grid(["", "value", "for example"], summary),
            ]
        if len(self._rivals) > 1:
            wins = {pair: self.beats(*pair) for pair in permutations(self, 2)}
            rows = [
                [a, b, latex.cell(p), latex.cell(1 - p - wins[b, a])] for (a, b), p in wins.items()
            ]
            document += [
                Heading("Who wins"),
                Grid(["learner", "against", "costs less", "costs the same"], rows),
            ]
        draw = partial(
            plots.distributions,
            {name: d.chances for name, d in self.items()},
            f"{given} at size {self._size}",
            self.notes,
        )
        return [*document, Picture("spread", self._title, draw)]
