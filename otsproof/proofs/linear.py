"""Certificates for conjectures that are piecewise linear in the prior.

The goal is a linear form, plus Bayes rows that count for it, less Bayes rows that count against
it. First a linear program looks for a strategy on the rows against that is affine in the best
guesses on the rows for, and for a multiplier on each known fact. If there is none, the program's
dual names the prior at which it falls short. Either the claim is false there, or the row that the
program underrates most is split into cases. Floats only suggest a solution: the verifier decides.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from otsproof import verifier
from otsproof.formats.schema import Json
from otsproof.proofs.programs import SLACK, LinearForm, Program, ProgramVariable, Solved
from otsproof.proofs.statements import numbers
from otsproof.verifier import Poly, ProofChecker

MAX_WATCHES = 20_000
Weights = dict[str, Fraction]
"""A prior: the weight of each function, by the name of its variable."""


def _largest_loss(checker: ProofChecker) -> Fraction:
    return Fraction(max(abs(value) for row in checker.problem.loss for value in row) or 1)


def _size(checker: ProofChecker, poly: Poly) -> Fraction:
    """The size of a form's largest Bayes row; or, if it has none, of its largest term."""
    rows = max((abs(poly[row]) for row in checker.minima), default=0) * _largest_loss(checker)
    words = max(abs(poly[word]) for word in checker.words())
    return Fraction(rows or words or abs(poly.constant) or 1)


def _options(checker: ProofChecker, row: str) -> range:
    """The guesses on a row. The row "", which stands for none, has one."""
    return range(len(checker.minima[row]) if row else 1)


class Prover:
    def __init__(self, checker: ProofChecker, keep_time: Callable[[], None]) -> None:
        self.checker, self.keep_time = checker, keep_time
        self.hardest: Weights = {}
        """The prior at which the last program fell short."""

    def rows_in(self, poly: Poly) -> list[str]:
        return [row for row in self.checker.minima if poly[row]]

    def same_test_point(self, watched: str, row: str) -> bool:
        return self.checker.cells[watched][0][1] == self.checker.cells[row][0][1]

    def has_less_data(self, watched: str, row: str) -> bool:
        cells = self.checker.cells
        return self.same_test_point(watched, row) and set(cells[watched][0][0]) <= set(
            cells[row][0][0]
        )

    def prove(self, goal: Poly, strict: bool, facts: list[Poly], top: bool = True) -> Json | None:
        """A step that shows the goal, or None. Before any split (`top`), it tries more ways."""
        wider = [self.same_test_point, lambda *_: True] if top else []
        hints = [
            goal - factor * fact
            for fact in facts
            if top and self.rows_in(fact)
            for factor in dict.fromkeys(
                [Fraction(1), _size(self.checker, goal) / _size(self.checker, fact)]
            )
        ]
        prior: Weights = {}
        for may_watch, hint in product([self.has_less_data, *wider], [*hints, goal]):
            self.keep_time()
            if (leaf := Leaf.of(self.checker, goal, facts, hint, may_watch)) is None:
                continue
            proof, prior = leaf.attempt(strict)
            self.hardest = prior or self.hardest
            if proof or self.refutes(prior, goal, strict, facts):
                return proof
        open_rows = [row for fact in facts for row in self.rows_in(fact)]
        open_rows += [row for row in self.rows_in(goal) if goal[row] > 0]
        if not open_rows:  # the goal is convex now, so the program's failure is final
            return None
        row = max(open_rows, key=lambda row: self.underrated(row, prior))
        cases = []
        for best in _options(self.checker, row):
            subgoal, known = self.checker.case(row, best, goal, facts)
            if (case := self.prove(subgoal, strict, known, top=False)) is None:
                return None
            cases.append(case)
        return {"split": row, "cases": cases}

    def cost_at(self, row: str, prior: Weights) -> Fraction:
        return min(
            verifier.dot((form[w] for w in prior), prior.values())
            for form in self.checker.minima[row]
        )

    def underrated(self, row: str, prior: Weights) -> Fraction:
        """A row's Bayes cost, less its cost if each function could have a guess of its own."""
        alone = sum(p * min(form[w] for form in self.checker.minima[row]) for w, p in prior.items())
        return self.cost_at(row, prior) - alone

    def refutes(self, prior: Weights, goal: Poly, strict: bool, facts: list[Poly]) -> bool:
        """Whether this prior meets the facts and fails the goal, so that no split can help."""
        values = prior | {row: self.cost_at(row, prior) for row in self.checker.minima}

        def at(poly: Poly) -> Fraction:
            return poly.constant + sum(poly[name] * value for name, value in values.items())

        met = bool(prior) and all(at(fact) >= 0 for fact in facts)
        return met and not verifier.holds(at(goal), strict)


@dataclass
class Leaf:
    """The search for multipliers and a strategy, with no case split."""

    checker: ProofChecker
    goal: Poly
    facts: list[Poly]
    helping: list[str]
    """The rows that count for the goal, once multiples of the facts are taken from it."""
    watches: dict[str, list[str]]
    """Each row that counts against it, with the rows that it may watch; "" stands for none."""

    @classmethod
    def of(
        cls,
        checker: ProofChecker,
        goal: Poly,
        facts: list[Poly],
        hint: Poly,
        may_watch: Callable[[str, str], bool],
    ) -> Leaf | None:
        """Each row keeps to the side that it has in `hint`. None if the program is too large."""
        rows = [row for row in checker.minima if any(poly[row] for poly in (goal, *facts))]
        helping = [row for row in rows if (hint[row] or -min(f[row] for f in facts)) > 0]
        watches = {
            row: ["", *(watched for watched in helping if may_watch(watched, row))]
            for row in rows
            if row not in helping
        }
        small = sum(map(len, watches.values())) <= MAX_WATCHES
        return cls(checker, goal, facts, helping, watches) if small else None

    def attempt(self, strict: bool) -> tuple[Json | None, Weights]:
        """A proof that the verifier accepts; or else None, and the prior that is hardest."""
        readings, prices = self.program(strict).solve(self.units(), strict)
        for solution in readings:
            proof = self.proof(solution)
            try:
                self.checker.problem.budget.left = verifier.MAX_WORK
                self.checker.check(proof, self.goal, strict, self.facts)
                return proof, {}
            except verifier.Rejected:
                continue
        words = self.checker.words()
        prices = [max(price, Fraction(0)) for price in prices[-len(words) :]]
        total = sum(prices) or 1
        weights = [(price / total).limit_denominator(10**4) for price in prices]
        mass = sum(weights)
        return None, {word: w / mass for word, w in zip(words, weights, strict=True) if w}

    def units(self) -> Callable[[ProgramVariable], Fraction]:
        """How large each variable is likely to be, from the sizes of the loss, goal and facts."""
        loss, goal = _largest_loss(self.checker), _size(self.checker, self.goal)
        facts: Solved = {
            ("multiplier", k): _size(self.checker, fact) for k, fact in enumerate(self.facts)
        }
        return lambda name: goal / (loss if name[0] == "reply" else facts.get(name, Fraction(1)))

    def proof(self, solution: Solved) -> Json:
        strategy = dict[str, Json]()
        multipliers = [solution.get(("multiplier", k), 0) for k in range(len(self.facts))]
        goal = self.goal - verifier.dot(multipliers, self.facts)
        for row in (row for row in self.checker.minima if goal[row] < 0):
            options = _options(self.checker, row)
            plan = {"": [[Fraction(0) for _ in options]]}
            for watched in self.watches.get(row, []):
                replies = [
                    [solution.get(("reply", row, watched, a, b), 0) / -goal[row] for b in options]
                    for a in _options(self.checker, watched)
                ]
                if goal[watched] > 0:
                    plan[watched] = replies
                else:  # nothing to watch, so any one of the replies will do
                    plan[""] = [[x + y for x, y in zip(plan[""][0], replies[0], strict=True)]]
            strategy[row] = {w: numbers(r) for w, r in plan.items() if any(map(any, r))}
        return {"multipliers": numbers(multipliers), "strategy": strategy}

    def coefficient(self, name: str, scale: Fraction | int = 1) -> LinearForm:
        """What the goal, less multiples of the facts, has of a row or a word; times `scale`."""
        form: LinearForm = {("multiplier", k): -scale * f[name] for k, f in enumerate(self.facts)}
        return {None: scale * self.goal[name], **{key: c for key, c in form.items() if c}}

    def program(self, strict: bool) -> Program:
        """The verifier's conditions, with a "floor" under each row's gains. The bounds are last."""
        one, minima, program = Fraction(1), self.checker.minima, Program()
        program.nonnegative.append({SLACK: -one, None: self.units()(SLACK) if strict else 0 * one})
        bounds: dict[str, LinearForm] = {}
        for word in self.checker.words():
            bounds[word] = {None: self.goal.constant + self.goal[word], SLACK: -one}
            for k, fact in enumerate(self.facts):
                bounds[word]["multiplier", k] = -fact.constant - fact[word]
        gains: dict[tuple[str, str], list[LinearForm]] = {}

        def gain(row: str, word: str, best: int) -> LinearForm:
            if not row:
                return bounds[word]
            if (row, word) not in gains:
                floor = ("floor", row, word)
                bounds[word][floor] = one
                forms = minima[row]
                gains[row, word] = [{floor: -one} | self.coefficient(row, f[word]) for f in forms]
                program.nonnegative += gains[row, word]
            return gains[row, word][best]

        for row in self.helping:
            program.nonnegative.append(self.coefficient(row))
            for (word,) in (monomial for form in minima[row] for monomial in form.terms):
                gain(row, word, 0)
        for row, watched_rows in self.watches.items():
            options = _options(self.checker, row)
            firsts: LinearForm = {
                ("reply", row, w, 0, b): one for w in watched_rows for b in options
            }
            program.zero.append(self.coefficient(row) | firsts)
            for watched in watched_rows:
                for a in _options(self.checker, watched):
                    replies = [("reply", row, watched, a, b) for b in options]
                    if a:
                        first: LinearForm = {("reply", row, watched, 0, b): -one for b in options}
                        program.zero.append(first | dict.fromkeys(replies, one))
                    for reply, form in zip(replies, minima[row], strict=True):
                        for (word,), c in form.terms.items():
                            gain(watched, word, a)[reply] = -c
        program.nonnegative += bounds.values()
        return program
