"""Linear programs in exact numbers. HiGHS finds a best basis in floats, and that is solved exactly.

HiGHS works to absolute tolerances, and drops tiny coefficients. So it is given each variable in
its own unit, and each row over its largest coefficient. Where one row holds numbers of such
different sizes that floats cannot tell the answer, z3's exact simplex has the last word.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate

import highspy
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from otsproof.engine.highs import solved
from otsproof.language.numerals import long_numerals
from otsproof.model.numbers import fraction, show

ProgramVariable = tuple[str | int, ...]
"""A variable of a program: its kind, and then what it belongs to."""
SLACK: ProgramVariable = ("slack",)
Solved = dict[ProgramVariable, Fraction]
"""A value for each variable that is not 0."""
LinearForm = dict[ProgramVariable | None, Fraction]
"""A linear form in a program's variables; the key None holds its constant."""
TOLERANCE = 1e-7
LARGEST = Fraction(10**9)
"""A constant is cut to this size on its way to HiGHS."""
FINEST = 10**12
"""A number with a larger denominator may hold more than HiGHS can see."""
EXACT_STEPS = 2 * 10**7


@dataclass
class Program:
    """Forms that must be 0, and forms that must be at least 0, with the most "slack".

    The slack and each "floor" may be negative, and no other variable.
    """

    zero: list[LinearForm] = field(default_factory=list)
    nonnegative: list[LinearForm] = field(default_factory=list)

    def solve(
        self, unit: Callable[[ProgramVariable], Fraction], strict: bool
    ) -> tuple[Iterator[Solved], list[Fraction]]:
        """Points to try, for a slack that is not negative or, if `strict`, 0; and dual prices."""
        forms = self.zero + self.nonnegative
        units = {name: unit(name) for name in dict.fromkeys(k for f in forms for k in f if k)}
        rows = [{k: c * units[k] if k else c for k, c in form.items() if c} for form in forms]
        scales = [max((abs(c) for k, c in row.items() if k), default=Fraction(1)) for row in rows]
        rows = [{k: c / s for k, c in row.items()} for row, s in zip(rows, scales, strict=True)]
        scaled = _Scaled(list(units), rows, len(self.zero))
        if not scaled.optimise():
            return iter(()), [Fraction(0)] * len(self.nonnegative)
        duals = zip(scaled.highs.getSolution().row_dual, scales, strict=True)
        prices = [Fraction(dual) / scale for dual, scale in duals][len(self.zero) :]
        points = scaled.readings(strict)
        return ({k: x * units[k] for k, x in point.items()} for point in points), prices


def _is_free(name: ProgramVariable) -> bool:
    return name[0] in ("floor", "slack")


class _Scaled:
    """A program of which HiGHS has a copy. The first rows are the equations."""

    def __init__(
        self, names: list[ProgramVariable], rows: list[LinearForm], equations: int
    ) -> None:
        self.names, self.rows, self.equations = names, rows, equations

    def optimise(self) -> bool:
        """Say whether HiGHS finds a best vertex."""
        names, rows, lp, endless = self.names, self.rows, highspy.HighsLp(), highspy.kHighsInf
        column = {name: i for i, name in enumerate(names)}
        entries = [[(column[k], float(c)) for k, c in row.items() if k] for row in rows]
        lows = [float(max(-LARGEST, min(LARGEST, -row.get(None, Fraction(0))))) for row in rows]
        lp.num_col_, lp.num_row_ = len(names), len(rows)
        lp.col_cost_ = [-float(name == SLACK) for name in names]
        lp.col_lower_ = [-endless if _is_free(name) else 0 for name in names]
        lp.col_upper_ = [endless] * len(names)
        lp.row_lower_ = lows
        lp.row_upper_ = [low if i < self.equations else endless for i, low in enumerate(lows)]
        lp.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
        lp.a_matrix_.start_ = [0, *accumulate(map(len, entries))]
        lp.a_matrix_.index_ = [i for row in entries for i, _ in row]
        lp.a_matrix_.value_ = [c for row in entries for _, c in row]
        self.highs = solved(lp)
        return bool(self.highs.getModelStatus() == highspy.HighsModelStatus.kOptimal)

    def readings(self, strict: bool) -> Iterator[Solved]:
        """Short fractions near the floats, which make small certificates; then exact points."""
        floats = dict(zip(self.names, self.highs.getSolution().col_value, strict=True))
        if floats[SLACK] < -TOLERANCE:
            return
        for bound in (100, 10**5):
            yield {k: Fraction(x).limit_denominator(bound) for k, x in floats.items() if x}
        yield self.vertex()
        if any(c.denominator > FINEST for row in self.rows for c in row.values()):
            with long_numerals():
                point = self.exact_point(strict)
            yield from filter(None, [point])

    def vertex(self) -> Solved:
        """The exact point of HiGHS's basis: each row and variable outside it is 0."""
        basis, basic = self.highs.getBasis(), highspy.HighsBasisStatus.kBasic
        names = [
            k for k, status in zip(self.names, basis.col_status, strict=True) if status == basic
        ]
        column = {name: i for i, name in enumerate([*names, None])}
        rows = (
            {column[k]: QQ(c.numerator, c.denominator) for k, c in row.items() if k in column}
            for row, status in zip(self.rows, basis.row_status, strict=True)
            if status != basic
        )
        entries = dict(enumerate(filter(None, rows)))
        reduced, pivots = DomainMatrix(entries, (len(entries), len(column)), QQ).rref()
        values = reduced.to_dod()
        return {
            names[pivot]: -fraction(values[i].get(len(names), 0))
            for i, pivot in enumerate(pivots)
            if pivot < len(names)
        }

    def exact_point(self, strict: bool) -> Solved | None:
        """Any point with enough slack, found with no floats."""
        import z3

        x, solver = {name: z3.Real(f"x{i}") for i, name in enumerate(self.names)}, z3.SimpleSolver()
        solver.set(rlimit=EXACT_STEPS)
        solver.add(x[SLACK] > 0 if strict else x[SLACK] >= 0)
        solver.add(*(x[name] >= 0 for name in self.names if not _is_free(name)))
        for i, row in enumerate(self.rows):
            terms = (z3.RealVal(show(c)) * (x[k] if k else 1) for k, c in row.items())
            value = z3.Sum([z3.RealVal(0), *terms])
            solver.add(value == 0 if i < self.equations else value >= 0)
        if solver.check() != z3.sat:
            return None
        model = solver.model()
        return {name: model.eval(x[name], True).as_fraction() for name in self.names}
