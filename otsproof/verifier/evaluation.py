"""The interpreter: the value of a term, and the truth of a condition, in one problem at one m.

A hole is a prior or a truth that is left open, so that its weights are variables. The rules for
other holes, and for every size, are subclasses that change only the arithmetic and the quantities.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import floor
from typing import assert_never

from . import classes, learners, merging, terms, values
from .coins import Coins, Option, all_coins
from .designs import Pairs
from .model import Learner, Prior, Problem, evenly_on
from .parsing import Statement
from .polynomials import ONE, ZERO, Poly, Value, bits, power, rational, total
from .powers import NoForm, raised
from .reading import MAX_SIZE, NotLinear, Rejected, Undefined, count, require
from .terms import Term
from .values import ByLabel, Datum, Keyed, as_number, as_sequence, as_whole, expect
from .variables import Experiment, Outcome, Variable, choices, number_of

Scope = Mapping[str, Datum]
"""The value of each bound name."""
Member = tuple[Term, Scope] | None
"""A term with its scope. None stands for a member of a binder whose range is undefined."""
Statistic = terms.Moment | terms.Probability
NO_NAMES: Scope = {}
MAX_MEMBERS = 10**7
TURNS = "#turns"
"""A scope's key for the product of the lengths of the loops around it. No term can name it."""
ORDERS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Evaluator:
    """Under a hole a value is linear in the hole's weights, or else `NotLinear` is raised.

    A value is undefined if any part of it is. An `and` with a false part is false, and an `or`
    with a true part is true, even if another part is undefined. A chain is an `and`.
    """

    def __init__(self, problem: Problem, m: int, query: int | None = None) -> None:
        self.problem, self.m = problem, m
        self.query = query
        """In a learner that predicts, the test point. The tie rule may prefer a guess there."""
        self._quantities: dict[Hashable, Value] = {}
        self._lists: dict[str, tuple[Datum, ...]] = {}

    def admit(self, statement: Statement) -> None:
        """Each name must mean something here, even in an assumption that no proof uses."""
        p = self.problem
        p.budget.spend(statement.length + len(p.learners) * (1 + len(statement.assumptions)))
        learners.require_known(p, statement.learners)
        require("test" not in statement.lists or isinstance(p.test, tuple), "test is no list here")
        require(p.hypotheses or not statement.needs_class, "a term needs the key hypotheses")

    # Arithmetic, which each rule has in its own kind of number

    def number_of(self, value: Value) -> Fraction:
        """A number that can be compared."""
        return rational(value)

    def times(self, a: Value, b: Value) -> Value:
        return a * (self.number_of(b) if isinstance(a, Poly) else b)

    def sum(self, summands: Iterable[Value]) -> Value:
        return total(summands)

    def floor(self, value: Fraction) -> Fraction:
        return Fraction(floor(value))

    def charged(self, datum: Datum) -> Datum:
        if isinstance(datum, Poly):
            self.problem.budget.spend(sum(1 + (bits(c) // 1000) ** 2 for c in datum.terms.values()))
        elif isinstance(datum, Fraction) and datum:
            self.problem.budget.spend(1 + (bits(datum) // 1000) ** 2)
        return datum

    def exact(self, datum: Datum) -> Datum:
        """A value that holds no variable, so that it can be sorted, counted or looked up."""
        if isinstance(datum, tuple):
            self.problem.budget.spend(len(datum))
            return type(datum)(map(self.exact, datum))
        if isinstance(datum, Fraction | str | Keyed):
            return datum
        return self.fraction(datum)

    def fraction(self, datum: Datum) -> Fraction:
        number: object = self.number_of(as_number(datum))
        if not isinstance(number, Fraction):  # it varies with m
            raise NoForm
        return number

    # Values

    def evaluate(self, term: Term, scope: Scope = NO_NAMES) -> Datum:
        return self.charged(self._compute(term, scope))

    def value(self, term: Term, scope: Scope = NO_NAMES) -> Value:
        return as_number(self.evaluate(term, scope))

    def constant(self, term: Term, scope: Scope = NO_NAMES) -> Fraction:
        return self.number_of(self.value(term, scope))

    def sequence(self, term: Term, scope: Scope) -> tuple[Datum, ...]:
        return as_sequence(self.evaluate(term, scope))

    def _whole(self, term: Term, scope: Scope) -> int:
        return as_whole(self.fraction(self.evaluate(term, scope)))

    def _compute(self, term: Term, scope: Scope) -> Datum:
        p = self.problem
        match term:
            case terms.Name(name):
                expect(name in scope, "a size that numbers, m, n and r settle")
                return scope[name]
            case terms.Numeral(value):
                return Fraction(value)
            case terms.Operation():
                return self._operation(term, scope)
            case terms.Apply(function, arguments):
                return self._apply(function, arguments, scope)
            case terms.At(word, (point, *_)):
                entries, vocabulary = self.sequence(word, scope), p.vocabulary
                places = vocabulary.labels if isinstance(entries, ByLabel) else vocabulary.inputs
                expect(len(entries) == len(places.values), "a word, with a value for each input,")
                return entries[places.position(self.exact(self.evaluate(point, scope)))]
            case terms.Use():
                return self.evaluate(term.body, self.arguments(term, scope))
            case terms.Comprehension():
                return values.sequence_of(map(self._member, self.members(term, scope)), p.budget)
            case terms.Listing(entries):
                return values.sequence_of((self.evaluate(e, scope) for e in entries), p.budget)
            case terms.Table(pairs):
                table = {
                    self.exact(key): self.fraction(value)
                    for key, value in map(as_sequence, self.sequence(pairs, scope))
                }
                return Keyed(tuple(table), tuple(table.values()))
            case terms.Index(entries, position):
                items, i = self.sequence(entries, scope), self._whole(position, scope)
                if not -len(items) <= i < len(items):
                    raise Undefined
                return items[i]
            case terms.Slice(entries, start, stop):
                items = self.sequence(entries, scope)
                ends = [self._whole(end, scope) if end else None for end in (start, stop)]
                return values.sequence_of(items[slice(*ends)], p.budget)
            case terms.Conditional(then, condition, otherwise):
                return self.evaluate(then if self.truth(condition, scope) else otherwise, scope)
            case terms.Comparison() | terms.Junction() | terms.Not() | terms.Property():
                return ONE if self.truth(term, scope) else ZERO
            case terms.Text(text):
                expect(text in p.vocabulary.names, "the name of an input, a label or a guess")
                return text
            case terms.Run(learner, arguments):
                return self._run(p.learner(learner), self._exactly(arguments, scope))
            case terms.Negative(operand):
                return -self.value(operand, scope)
            case terms.Absolute(operand):
                return abs(self.constant(operand, scope))
            case terms.Extreme(function, arguments):
                numbers = [self.number_of(x) for a in arguments for x in self.numbers(a, scope)]
                if not numbers:
                    raise Undefined
                return {"min": min(numbers), "max": max(numbers)}[function]
            case terms.Entries(name):
                return self.listed(name)
            case terms.Symbol("noise"):
                return p.noise_rate()
            case terms.Symbol(name):
                return ONE * {"m": self.m, "n": p.n, "r": p.r}[name]
            case terms.Cost(learner, size):
                return self.cost(learner, self._pairs(size, scope))
            case terms.Variance(learner, size, over):
                return learners.variance(p, learner, self._pairs(size, scope), over)
            case terms.Measure(function):
                expect(p.hypotheses, "the key hypotheses")
                return Fraction(classes.vc_dimension(p) if function == "vc" else len(p.hypotheses))
            case terms.Worst(operand):
                truths = (replace(p, truth=evenly_on([f])) for f in p.hypotheses)
                names = self.fixed(term, scope)
                return max(Evaluator(each, self.m).constant(operand, names) for each in truths)
            case terms.Minimax(function, size):
                return classes.minimax(p, function, self._size(size, scope))
            case terms.Moment() | terms.Probability():
                return self._statistic(term, self.fixed(term, scope))
            case terms.Variable() | terms.LearnerName() | terms.At():
                raise outside_an_experiment()
            case _:
                assert_never(term)

    def _operation(self, term: terms.Operation, scope: Scope) -> Datum:
        left, right = self.evaluate(term.left, scope), self.evaluate(term.right, scope)
        if term.operator == "+" and isinstance(left, tuple):
            return values.sequence_of(left + as_sequence(right), self.problem.budget)
        a, b = as_number(left), as_number(right)
        match term.operator:
            case "+":
                return a + b
            case "-":
                return a - b
            case "*":
                return self.times(a, b)
            case "**":
                return self.power(a, self._number(b, term.right), term.left)
        quotient: Value = a * raised(self._number(b, term.right), -ONE)
        match term.operator:
            case "/":
                return quotient
            case "//":
                return self.floor(self.number_of(quotient))
            case "%":
                return a - self.number_of(b) * self.floor(self.number_of(quotient))
        raise NotImplementedError(f"the operator {term.operator} has no meaning")

    def _number(self, value: Value, term: Term) -> Fraction:
        """`number_of`, for the value of a term that a rejection may name."""
        return self.number_of(value)

    def power(self, base: Value, exponent: Fraction, term: Term) -> Value:
        result: Value = raised(self._number(base, term), exponent)
        return result

    def _apply(self, function: str, arguments: Sequence[Term], scope: Scope) -> Datum:
        p = self.problem
        match function, arguments:
            case "loss", _:
                g, y = self._exactly(arguments, scope)
                return p.losses(p.vocabulary.guess_position(g))[p.vocabulary.labels.position(y)]
            case "sum" | "mean", [entries]:
                summands = list(map(as_number, self.sequence(entries, scope)))
                share = ONE if function == "sum" else power(Fraction(len(summands)), -ONE)
                return self.sum(summands) * share
            case "prod", [entries]:
                result: Value = ONE
                for factor in self.sequence(entries, scope):
                    result = as_number(self.charged(self.times(result, as_number(factor))))
                return result
            case "all" | "any", [terms.Comprehension(bare=True) as binder]:
                return ONE * self._connected(self.members(binder, scope), function == "any")
            case "all" | "any", [entries]:
                truths = list(map(self._as_truth, self.sequence(entries, scope)))
                return ONE * (all(truths) if function == "all" else any(truths))
            case "len", [entries]:
                return Fraction(len(self.sequence(entries, scope)))
            case "zip", _:
                columns = [self.sequence(argument, scope) for argument in arguments]
                return values.sequence_of(zip(*columns, strict=False), p.budget)
            case "floor", [operand]:
                return self.floor(self.constant(operand, scope))
            case "ceil", [operand]:
                return -self.floor(-self.constant(operand, scope))
            case "comb", _:
                return values.binomial(*self._exactly(arguments, scope))
            case "distance", _:
                return values.distance(*self._exactly(arguments, scope))
            case "range" | "sorted" | "set" | "subsets" | "tuples", _:
                entries_listed = values.listing(function, self._exactly(arguments, scope), p.budget)
                return values.sequence_of(entries_listed, p.budget)
            case "inputs" | "labels" | "guesses" | "hypotheses", _:
                return self.listed(function)
            case "predictive", _:
                d, q = self._exactly(arguments, scope)
                pairs, point = p.vocabulary.pairs(d), p.vocabulary.inputs.position(q)
                return ByLabel(learners.predictive(p, pairs, point))
            case "draw", [options]:
                return self._draw_from(self.evaluate(options, scope))
            case "argmin" | "argmax", [table]:
                return self._best_key(table, scope, 1 if function == "argmin" else -1)
        raise outside_an_experiment()  # sample, target or risk

    def _exactly(self, arguments: Sequence[Term], scope: Scope) -> list[Datum]:
        return [self.exact(self.evaluate(argument, scope)) for argument in arguments]

    def numbers(self, argument: Term, scope: Scope) -> list[Value]:
        """The numbers that one argument of `min` or `max` stands for."""
        datum = self.evaluate(argument, scope)
        if not isinstance(argument, terms.Entries) and isinstance(datum, tuple):
            self.problem.budget.spend(len(datum))
        return list(map(as_number, datum if isinstance(datum, tuple) else [datum]))

    def listed(self, name: str) -> tuple[Datum, ...]:
        """One of the problem's own sequences."""
        if name not in self._lists:
            self._lists[name] = tuple(self._list(name))
        return self._lists[name]

    def _list(self, name: str) -> Sequence[Datum]:
        p = self.problem
        match name:
            case "sampling" | "test":
                require(name not in p.filled, f"a learner reads the {name}, a hole", NotLinear)
                chances = p.sampling if name == "sampling" else p.test
                return as_sequence(chances)
            case "loss":
                return [value for row in p.loss for value in row]
            case "prior" | "truth":
                return p.function_weights(self._prior(name))
            case "hypotheses":
                expect(p.hypotheses, "the key hypotheses")
                words = (tuple(p.vocabulary.labels.values[y] for y in h) for h in p.words())
                return values.sequence_of(words, p.budget)
        vocabulary = p.vocabulary
        alphabets = {"inputs": vocabulary.inputs, "labels": vocabulary.labels}
        return alphabets.get(name, vocabulary.guesses).values

    def _prior(self, name: str) -> Prior:
        """A stochastic target has no weights, but at the hole's vertices it is a function."""
        is_open = name == "truth" and "truth" in self.problem.filled
        require(not is_open, "the truth's weights are defined in some cases only", NotLinear)
        return self.problem.prior if name == "prior" else self.problem.nature

    # Binders and definitions

    def arguments(self, use: terms.Use, scope: Scope) -> Scope:
        """The scope of a definition's body. A learner that is passed is written into that body."""
        inner = {name: self.evaluate(argument, scope) for name, argument in use.bindings}
        return inner | {TURNS: scope.get(TURNS, ONE)}

    def members(self, binder: terms.Comprehension, scope: Scope) -> Iterator[Member]:
        def after(i: int, scope: Scope) -> Iterator[Member]:
            if i == len(binder.clauses):
                yield binder.body, scope
                return
            pattern, term = binder.clauses[i].pattern, binder.clauses[i].term
            try:
                if pattern is None:
                    scopes: Iterable[Scope] = [scope] if self.truth(term, scope) else []
                else:
                    entries = self.sequence(term, scope)
                    scopes = _each_turn(pattern, entries, scope)
                    self.problem.budget.spend(len(entries) * binder.weight)
            except Undefined:
                yield None
                return
            for inner in scopes:
                yield from after(i + 1, inner)

        return after(0, scope)

    def _member(self, member: Member) -> Datum:
        if member is None:
            raise Undefined
        return self.evaluate(*member)

    # Conditions

    def truth(self, condition: Term, scope: Scope = NO_NAMES) -> bool:
        match condition:
            case terms.Junction(connective, parts):
                settling = {"and": False, "or": True}[connective]
                return self._connected([(part, scope) for part in parts], settling)
            case terms.Not(operand):
                return not self.truth(operand, scope)
            case terms.Comparison():
                return self._chain(condition, scope)
            case terms.Property(name, subject):
                return {
                    "relative_ideal": lambda: self.problem.is_ideal(self._prior(subject)),
                    "negative_type": self.problem.is_negative_type,
                }[name]()
        return self._as_truth(self.evaluate(condition, scope))

    def _as_truth(self, datum: Datum) -> bool:
        number = self.fraction(datum)
        expect(number in (0, 1), "a condition")
        return number == 1

    def _connected(self, parts: Iterable[Member], settling: bool) -> bool:
        """An `and` or an `or`: a part with the `settling` value gives the whole that value."""
        truths = set[bool | None]()
        for part in parts:
            try:
                truths.add(None if part is None else self.truth(*part))
            except Undefined:
                if self.problem.version < 3:
                    raise
                truths.add(None)
        if settling in truths:
            return settling
        if None in truths:
            raise Undefined
        return not settling

    def _chain(self, chain: terms.Comparison, scope: Scope) -> bool:
        """Each side is evaluated once, since it may draw."""
        sides: list[Datum | None] = []
        for side in chain.sides:
            try:
                datum = self.evaluate(side, scope)
            except Undefined:
                if len(chain.relations) == 1 or self.problem.version < 3:
                    raise
                sides.append(None)
            else:
                is_number = not isinstance(datum, str | tuple | Keyed)
                sides.append(
                    self._number(as_number(datum), side) if is_number else self.exact(datum)
                )
        for relation, (a, b) in zip(chain.relations, pairwise(sides), strict=True):
            if a is not None and b is not None and not self._related(relation, a, b):
                return False
        if any(side is None for side in sides):
            raise Undefined
        return True

    def _related(self, relation: str, a: Datum, b: Datum) -> bool:
        if relation in ("in", "not in"):
            return (self.exact(a) in as_sequence(b)) == (relation == "in")
        if relation in ("==", "!="):
            if isinstance(a, str) != isinstance(b, str):
                a, b = self.exact(a), self.exact(b)
            return values.are_equal(a, b) == (relation == "==")
        return ORDERS[relation](self.number_of(as_number(a)), self.number_of(as_number(b)))

    # Draws

    def draw(self, law: Mapping[Option, Fraction]) -> Option:
        """Outside an experiment, only what is certain can be drawn."""
        options = [option for option, chance in law.items() if chance]
        if len(options) > 1:
            raise outside_an_experiment()
        return options[0]

    def _draw_from(self, options: Datum) -> Datum:
        entries = options.keys if isinstance(options, Keyed) else as_sequence(options)
        if not entries:
            raise Undefined
        self.problem.budget.spend(3 * len(entries))
        weights = [ONE] * len(entries)
        if isinstance(options, Keyed) and any(options.values):
            weights = list(options.values)
        expect(min(weights) >= 0, "a weight that is not negative")
        mass = total(weights)
        return entries[self.draw({i: weight / mass for i, weight in enumerate(weights)})]

    def _best_key(self, term: Term, scope: Scope, sign: int) -> Datum:
        """A key of least value, or of greatest if the sign is −1, by the problem's tie rule."""
        p, table = self.problem, self.evaluate(term, scope)
        if not isinstance(table, Keyed):
            raise values.wrong("a table")
        if not table.keys:
            raise Undefined
        p.budget.spend(3 * len(table.keys))
        wanted: list[Datum] = []
        if isinstance(p.ties, tuple):
            word = tuple(map(p.vocabulary.guess_at, p.ties))
            wanted.append(word)
            if self.query is not None and terms.is_over_guesses(term):
                wanted.append(word[self.query])
        preferred = [i for i, key in enumerate(table.keys) if key in wanted]
        best = learners.least_cost(p, [sign * value for value in table.values], preferred)
        return table.keys[self.draw(best)]

    def _run(self, learner: Learner, arguments: Sequence[Datum]) -> Datum:
        """A learner's guess at a point, or else the word that it chooses."""
        p, vocabulary = self.problem, self.problem.vocabulary
        d = vocabulary.pairs(arguments[0])
        if not p.design.independent or not merging.ignores_order(p, learner):
            as_read = d
        else:
            as_read = tuple(sorted(d))
        if len(arguments) == 2:
            q = vocabulary.inputs.position(arguments[1])
            return vocabulary.guess_at(self.draw(learners.guess(p, learner, as_read, q)))
        options = choices(p, learner, as_read, "")
        p.budget.spend(len(options) + 5 * p.n)
        _, h = options[self.draw({i: chance for i, (chance, _) in enumerate(options)})]
        laws = ({g: number_of(chance) for g, chance in h(q).items()} for q in range(p.n))
        return tuple(vocabulary.guess_at(self.draw(law)) for law in laws)

    # Quantities

    def cost(self, learner: str, size: int) -> Value:
        return learners.cost(self.problem, learner, size)

    def _size(self, term: Term, scope: Scope) -> int:
        value = self.constant(term, scope)
        if value < 0 or value.denominator != 1:
            raise Undefined
        return count(value.numerator, 0, MAX_SIZE)

    def _pairs(self, term: Term, scope: Scope) -> int:
        return self.problem.pairs(self._size(term, scope))

    def fixed(self, term: Term, scope: Scope) -> Scope:
        """The bound names that a quantity reads. They are fixed in it, so they must be known."""
        return {
            name: self.exact(scope[name]) for name in (*term.free_names, TURNS) if name in scope
        }

    def quantity(self, term: Term, scope: Scope) -> Value:
        """A number that stands within an experiment, and is the same in all of its outcomes."""
        if (known := key(term, scope)) not in self._quantities:
            self._quantities[known] = self._outer_value(term, scope)
        return self._quantities[known]

    def _outer_value(self, term: Term, scope: Scope) -> Value:
        return self.constant(term, scope)

    def sized_parts(self, node: terms.Node, scope: Scope) -> Iterator[tuple[Term, Scope]]:
        """Each random variable and `sample(k)` of one experiment, with the names that are settled.

        Only a settled condition or range can leave one out.
        """
        if not node.names_a_size:
            return
        match node:
            case terms.Variable() | terms.Apply("sample"):
                yield node, scope
            case terms.Use(body=body):
                inner = {TURNS: scope.get(TURNS, ONE)}
                for name, argument in node.bindings:
                    yield from self.sized_parts(argument, scope)
                    if (datum := self._settled(argument, scope)) is not None:
                        inner[name] = datum
                yield from self.sized_parts(body, inner)
            case terms.Conditional(then, condition, otherwise) if (
                holds := self._settled(condition, scope)
            ) is not None:
                yield from self.sized_parts(then if holds else otherwise, scope)
            case terms.Comprehension():
                yield from self._sized_in_clauses(node, 0, scope)
            case _:
                for child in node.children:
                    yield from self.sized_parts(child, scope)

    def _sized_in_clauses(
        self, binder: terms.Comprehension, i: int, scope: Scope
    ) -> Iterator[tuple[Term, Scope]]:
        self.problem.budget.spend(binder.weight)
        if i == len(binder.clauses):
            yield from self.sized_parts(binder.body, scope)
            return
        pattern, term = binder.clauses[i].pattern, binder.clauses[i].term
        yield from self.sized_parts(term, scope)
        datum, hidden = self._settled(term, scope), terms.names_in(pattern)
        scopes: Iterable[Scope]
        if datum is None:
            scopes = [{name: value for name, value in scope.items() if name not in hidden}]
        elif pattern is None:
            scopes = [dict(scope)] if datum else []
        else:
            scopes = _each_turn(pattern, as_sequence(datum), scope)
        for inner in scopes:
            yield from self._sized_in_clauses(binder, i + 1, inner)

    def _settled(self, term: Term, scope: Scope) -> Datum | None:
        """The value of a term, if it has one before anything is drawn."""
        if term.is_plain and scope.keys() >= set(term.free_names):
            with suppress(Undefined):
                return self.evaluate(term, scope)
        return None

    def _variable(self, node: Term, scope: Scope) -> Variable:
        if not isinstance(node, terms.Variable):
            return Variable("sample", "", self._pairs(node.children[0], scope))
        size, *folds = (self._size(argument, scope) for argument in node.arguments)
        size = self.problem.pairs(size)
        if node.function == "loo":
            return Variable("kfold", node.learner, size, size)
        return Variable("worst" if node.worst_ties else node.function, node.learner, size, *folds)

    def _experiment(self, term: Statistic, variables: set[Variable], ordered: bool) -> Experiment:
        return Experiment(self.problem, variables, ordered)

    def _within(self, named: Mapping[Hashable, Variable], outcome: Outcome, coins: Coins) -> Within:
        return Within(self, named, outcome, coins)

    def _statistic(self, term: Statistic, scope: Scope) -> Value:
        """A sum over the outcomes, and the draws on each, that meet what is given."""
        p, named = self.problem, dict[Hashable, Variable]()
        for child in term.children:
            for node, names in self.sized_parts(child, scope):
                if key(node, names) not in named:
                    named[key(node, names)] = self._variable(node, names)
        uses_nature = p.version < 3 or any(map(terms.reads_outcome, term.own_parts))
        outcomes: Iterable[Outcome] = [Outcome()]
        if uses_nature:
            has_sample = any(v.function == "sample" for v in named.values())
            ordered = has_sample and not merging.term_ignores_order(p, term)
            outcomes = self._experiment(term, set(named.values()), ordered).outcomes()
        is_variance = isinstance(term, terms.Moment) and term.function == "Var"
        steps = term.weight if term.is_new else 0
        masses, means, squares = [], [], []
        with p.defined_throughout() if uses_nature else nullcontext():
            for outcome in outcomes:
                p.budget.spend(steps)
                for coins in all_coins(p.budget, 10 + steps):
                    within = self._within(named, outcome, coins)
                    if term.given is None or within.truth(term.given, scope):
                        x = within.subject(term, scope)
                        chance = outcome.chance * coins.chance if coins.taken else outcome.chance
                        masses.append(chance)
                        means.append(within.weighted(chance, x))
                        if is_variance:
                            squares.append(within.weighted_square(chance, x, means[-1]))
        share = ONE if term.given is None else power(rational(total(masses)), -ONE)
        mean = total(means) * share
        return self._variance(total(squares) * share, mean) if is_variance else mean

    def _variance(self, mean_square: Value, mean: Value) -> Value:
        return rational(mean_square) - rational(mean) ** 2


class Within(Evaluator):
    """Terms in one outcome, with one way for the draws to fall.

    A number is a polynomial in the unknowns of a Dirichlet law, if the outcome has any.
    """

    def __init__(
        self, outer: Evaluator, named: Mapping[Hashable, Variable], outcome: Outcome, coins: Coins
    ) -> None:
        super().__init__(outer.problem, outer.m, outer.query)
        self.outer, self.named, self.outcome, self.coins = outer, named, outcome, coins

    def subject(self, term: Statistic, scope: Scope) -> Value:
        """What is averaged: a term's value, or 1 if an event holds."""
        if isinstance(term, terms.Moment):
            return self.value(term.operand, scope)
        return Fraction(self.truth(term.event, scope))

    def weighted(self, chance: Value, value: Value) -> Value:
        """A probability, times the mean of a value over the unknowns."""
        if not isinstance(value, Poly):
            return chance * value
        longest = max(len(d) for _, d in self.outcome.seen.values())
        steps = sum(len(u) * (longest + len(u)) ** 2 for u in value.terms)
        self.problem.budget.spend(steps * self.problem.slowness(longest))
        return chance * self.outcome.mean(value)

    def weighted_square(self, chance: Value, value: Value, weighted: Value) -> Value:
        return self.weighted(chance, self.times(value, value))

    def number_of(self, value: Value) -> Fraction:
        return number_of(value)

    def times(self, a: Value, b: Value) -> Value:
        self.problem.budget.spend(_length(a) * _length(b))
        return a * b

    def power(self, base: Value, exponent: Fraction, term: Term) -> Value:
        if isinstance(base, Poly) and exponent.denominator == 1 and exponent > 0:
            factors: list[Value] = [base] * count(exponent.numerator, 0, MAX_SIZE)
            return reduce(self.times, factors)
        return super().power(base, exponent, term)

    def draw(self, law: Mapping[Option, Fraction]) -> Option:
        return self.coins.draw(law)

    def listed(self, name: str) -> tuple[Datum, ...]:
        return self.outer.listed(name)

    def _compute(self, term: Term, scope: Scope) -> Datum:
        if isinstance(term, terms.Quantity):
            return self.outer.quantity(term, self.fixed(term, scope))
        if isinstance(term, terms.Variable):
            return self.outcome.values[self._named(term, scope)]
        if isinstance(term, terms.Use) and not term.parameters:
            return self._drawn_once(term)
        if isinstance(term, terms.Apply) and terms.reads_outcome(term):
            return self._of_the_outcome(term, scope)
        return super()._compute(term, scope)

    def _named(self, term: Term, scope: Scope) -> Variable:
        found = key(term, self.fixed(term, scope))
        expect(found in self.named, "a size that numbers, m, n and r settle")
        return self.named[found]

    def _drawn_once(self, use: terms.Use) -> Datum:
        """A name keeps its first value throughout an experiment, even if that is undefined."""
        names = self.coins.names
        if use.name not in names:
            names[use.name] = None
            names[use.name] = self.evaluate(use.body)
        if (datum := names[use.name]) is None:
            raise Undefined
        return datum

    def _of_the_outcome(self, term: terms.Apply, scope: Scope) -> Datum:
        p, outcome = self.problem, self.outcome
        if term.function == "sample":
            d = outcome.training[: self._named(term, scope).size]
            return values.sequence_of(p.vocabulary.sample(d), p.budget)
        p.budget.spend(p.n * p.r)
        if term.function == "target":
            return tuple(map(ByLabel, outcome.target))
        p.require_labels(0, tested=True)
        expect(p.test != "ots", "a test that is iid or a list")
        word = as_sequence(self._exactly(term.arguments, scope)[0])
        expect(len(word) == p.n, "a word, with a value for each input,")
        return outcome.risk(lambda q: {p.vocabulary.guess_position(word[q]): ONE}, ())


def interpret(term: Term, p: Problem, d: Pairs, q: int | None) -> dict[Datum, Fraction]:
    """The law of a learner's term. Each call is an experiment of its own."""
    scope: dict[str, Datum] = {"d": p.vocabulary.sample(d)}
    if q is not None:
        scope["q"] = p.vocabulary.inputs.values[q]
    outer, law = Evaluator(p, 0, q), dict[Datum, Fraction]()
    p.budget.spend(10 + len(d) + term.weight)
    for coins in all_coins(p.budget, 10 + term.weight):
        within = Within(outer, {}, Outcome(), coins)
        datum = within.exact(within.evaluate(term, scope))
        law[datum] = law.get(datum, ZERO) + coins.chance
    return law


def key(term: Term, scope: Scope) -> Hashable:
    """A term with the values of the names that it reads, as the key of a cache."""
    return term, tuple(_typed(scope.get(name)) for name in term.free_names)


def _typed(datum: Datum | None) -> Hashable:
    return (type(datum), *map(_typed, datum)) if isinstance(datum, tuple) else datum


def outside_an_experiment() -> Rejected:
    return Rejected("a random term stands outside E, Var and P")


def _each_turn(pattern: terms.Pattern, entries: Sequence[Datum], scope: Scope) -> Iterator[Scope]:
    """The scope of each turn of a loop, unless it and the loops around it have too many."""
    turns = as_whole(scope.get(TURNS, ONE)) * len(entries)
    values.check_length(turns, MAX_MEMBERS)
    scope = {**scope, TURNS: Fraction(turns)}
    return ({**scope, **_matched(pattern, entry)} for entry in entries)


def _matched(pattern: terms.Pattern, datum: Datum) -> dict[str, Datum]:
    """The values of the names that stand after `for`."""
    if isinstance(pattern, str):
        return {pattern: datum}
    entries, found = as_sequence(datum), dict[str, Datum]()
    expect(len(entries) == len(pattern), "a sequence with an entry for each name")
    for part, entry in zip(pattern, entries, strict=True):
        found |= _matched(part, entry)
    return found


def _length(value: Value) -> int:
    """What a factor adds to the steps of a product."""
    return sum(1 + len(u) // 10 + bits(c) // 1000 for u, c in Poly.of(value).terms.items())
