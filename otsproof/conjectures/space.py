"""The space of a conjecture's cases: for each shape, each point that fills its holes.

If the sizes have no end, as with m = "any", the shapes with the largest listed m are "tails": each
stands for that size and all larger ones. Likewise under inputs = "any", the shapes with the largest
n stand for all larger n. No search reaches those: only a proof can cover them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from otsproof.conjectures import sizes
from otsproof.conjectures.coincidences import (
    tells_targets_apart,
    with_coincidences,
)
from otsproof.conjectures.holes import DRAWN_WORDS, Block, Divide, Point, blocks_of, filled, within
from otsproof.conjectures.invariance import symmetries_of
from otsproof.conjectures.reading import problem_in, read
from otsproof.conjectures.shapes import Shape, excluded
from otsproof.conjectures.statement import PythonCondition
from otsproof.formats.problem import (
    Problem,
    learners_of,
    model_of,
    named_learner,
    parameters_of,
)
from otsproof.formats.schema import Json
from otsproof.language.analysis import why_irrational, why_undefined
from otsproof.language.evaluation import MAX_SIZE, Instance
from otsproof.language.learners import terms_of
from otsproof.model.arithmetic import EXACT, Arithmetic
from otsproof.model.core import Model
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner, spelling
from otsproof.model.number_types import Num, Vector
from otsproof.model.numbers import is_formula
from otsproof.model.priors import evenly
from otsproof.model.symmetries import Classes

FEW_SHAPES = 100
FEW_CLASSES = 5000
NUMERIC_KEYS = (
    "sampling",
    "test",
    "prior",
    "truth",
    "noise",
    "loss",
    "test_noise",
    "test_labels",
    "query",
)
"""The keys in which a parameter may stand."""


class Space:
    def __init__(self, keys: Json) -> None:
        self.given, reading = keys, read(keys)
        self.statement = statement = reading.statement
        self.keys, self.bases, self.in_python = reading.keys, reading.bases, reading.in_python
        self.holes, self.first = dict(statement.holes), next(iter(self.bases.values()))
        self.parameters = parameters_of(self.first)
        self.any_class = self.holes.get("hypotheses") == "any"
        """Whether the class is a hole. A parameter may have that name too."""

        declared = learners_of(self.first) | self.in_python
        used = [named_learner(declared, name) for name in statement.learners]
        if isinstance(query := model_of(self.first).query, Learner):
            used.append(query)
        self.terms = [*(condition.term for condition in statement.in_text), *terms_of(used)]
        """All the terms that are evaluated: the conditions', their learners' and the query."""
        self.tells_apart = tells_targets_apart(self.terms, used)
        """Whether it matters when targets coincide."""
        self.users_code = [
            *(f"the learner {n}" for n in self.in_python if spelling(n) in statement.learners),
            *(c.text for c in statement.conditions if isinstance(c, PythonCondition) and c.foreign),
        ]
        """Each learner or condition that runs a user's code, in words."""

        self.irrational = why_irrational(self.terms, model_of(self.first))
        """What may make a value irrational, if anything."""

        self.start, self.open_ended, ms = reading.sizes[0], reading.open_ended, reading.sizes
        self.last_n = reading.last_n
        """Under inputs = "any": the n that stands for itself and all larger ones."""
        few = self._few_sizes() if self.open_ended and self.holes and not self.last_n else None
        self.tail = ms[-1] if self.open_ended and not few else None
        """The m whose shapes stand for every size from it on, if sizes have no end."""
        self.all_shapes = sorted(Shape(*nr, m) for nr, m in product(self.bases, few or ms))
        listed = [shape for shape in self.all_shapes if shape.n != self.last_n]
        self._excluded = excluded(
            statement, listed, self.default_case, "m" in keys, self.open_ended, self.tail
        )
        self.shapes = [shape for shape in self.all_shapes if shape not in self._excluded]
        """The shapes that the assumptions on n, r and m allow, and that the terms fit."""
        self._blocks: dict[tuple[int, int], tuple[Block, ...]] = {}

    def __reduce__(self) -> tuple[type[Space], tuple[Json]]:
        return Space, (self.given,)

    def _few_sizes(self) -> range | None:
        """The sizes that n, r and m alone allow, if they are few enough to be listed."""
        cases = (self.default_case(Shape(*nr, self.start)) for nr in self.bases)
        ends = [sizes.possible_span(self.statement, case)[1] for case in cases]
        found = range(self.start, max(MAX_SIZE if end is None else end for end in ends) + 1)
        return found if None not in ends and len(found) * len(ends) <= FEW_SHAPES else None

    def is_tail(self, shape: Shape) -> bool:
        return shape.m == self.tail

    def learners(self, shape: Shape) -> dict[str, Learner]:
        return learners_of(self.bases[shape[:2]]) | self.in_python

    def with_learners(self, in_python: dict[str, Learner]) -> Space:
        """A copy of the space, with stand-ins for its learners in Python."""
        other = object.__new__(Space)
        vars(other).update(vars(self), in_python=in_python)
        return other

    def default_case(self, shape: Shape) -> Instance:
        """The case with each hole at its default, and the parameters left as symbols."""
        return Instance(model_of(self.bases[shape[:2]]), shape.m, self.learners(shape))

    def keys_with_parameters(self, shape: Shape) -> list[str]:
        if not self.parameters:
            return []
        model = model_of(self.bases[shape[:2]])
        plain = model.convert(lambda value: mpq(1) if is_formula(value) else value)
        return [key for key in NUMERIC_KEYS if getattr(plain, key) != getattr(model, key)]

    def why_no_case(self, shape: Shape) -> str | None:
        """Why a shape has no case, whatever fills the holes, if n, r and m alone show that."""
        if self.is_tail(shape) or shape.n == self.last_n or shape in self._excluded:
            return self._excluded.get(shape)
        case = self.default_case(shape)
        for group in self.statement.needed_atoms:
            reasons = [why_undefined(atom, case) for atom in group]
            if all(reasons):
                return reasons[0]
        return None

    def blocks(self, shape: Shape) -> tuple[Block, ...]:
        if shape[:2] not in self._blocks:
            base, holes = model_of(self.bases[shape[:2]]), self.holes.items()
            blocks = [block for hole in holes for block in blocks_of(*hole, base)]
            if self.any_class:
                blocks[0] = replace(blocks[0], classes=self._classes(shape, base))
            self._blocks[shape[:2]] = tuple(blocks)
        return self._blocks[shape[:2]]

    def _classes(self, shape: Shape, base: Model) -> Classes:
        used = (named_learner(self.learners(shape), name) for name in self.statement.learners)
        fixed = [base.prior] if "prior" in self.keys else []
        if base.truth:
            fixed.append(base.truth)
        return Classes(base.n, base.r, symmetries_of(self.statement, base, used, fixed))

    @property
    def is_finite(self) -> bool:
        """Whether a shape has finitely many cases: one, or one for each class."""
        return len(self.holes) == int(self.any_class)

    def few_classes(self, shape: Shape) -> int | None:
        """How many classes stand for all, if the class is a hole and they are few."""
        classes = self.blocks(shape)[0].classes if self.holes else None
        return classes.total(FEW_CLASSES) if classes else None

    def instance(
        self, shape: Shape, values: Sequence[Vector], arithmetic: Arithmetic = EXACT
    ) -> Instance:
        """The case in which each block has these values, of whatever kind of number."""
        base, filling = self.bases[shape[:2]], dict[str, list[Vector]]()
        for block, vector in zip(self.blocks(shape), values, strict=True):
            filling.setdefault(block.key, []).append(vector)
        model, point = model_of(base), dict[str, Num]()
        if (parameters := self.parameters) is not None:
            point = {k: within(span, filling.pop(k)[0]) for k, span in parameters.ranges.items()}
            if arithmetic is EXACT and len(point) > 1:  # with one, reading has checked all values
                parameters.check_at(list(point.values()))
            model = model.convert(lambda value: parameters.substitute(value, list(point.values())))
        if rows := filling.pop("hypotheses", None):
            words: Any = filled("hypotheses", "any", model, rows)
            prior = model.prior if "prior" in self.keys else evenly(words)
            model = model.but(hypotheses=words, prior=prior)
        keys = {key: filled(key, self.holes[key], model, rows) for key, rows in filling.items()}
        model = model.but(**keys, arithmetic=arithmetic)
        if arithmetic is EXACT and self.tells_apart:
            model = with_coincidences(model)
        return Instance(model, shape.m, self.learners(shape), point)

    def at_point(self, shape: Shape, point: Point, divide: Divide = mpq) -> Instance:
        blocks = zip(self.blocks(shape), point, strict=True)
        return self.instance(shape, [block.values(weights, divide) for block, weights in blocks])

    def dense(self, shape: Shape) -> Instance:
        """The most costly kind of case, in which no weight is zero."""
        point = tuple(
            tuple(int(i < DRAWN_WORDS) if block.classes else i + 1 for i in range(block.length))
            for block in self.blocks(shape)
        )
        return self.at_point(shape, point)

    def judge(self, instance: Instance) -> bool | None:
        """Whether the claim holds in a case. In a tail all sizes count, unless an engine is set."""
        if instance.m == self.tail and instance.model.engine == "auto":
            return self.scan(instance).answer
        return self.statement.judge(instance)

    def scan(self, instance: Instance, size_work: float = sizes.FOR_SINGLE_SIZES) -> sizes.SizeScan:
        """Judge a tail's problem at every size, from the conjecture's first size on."""
        return sizes.scan(self.statement, replace(instance, m=self.start), size_work=size_work)

    def problem(self, instance: Instance) -> Problem:
        return problem_in(instance, self.keys.get("learners"))

    def work(self, instance: Instance) -> int:
        """An estimate of the microseconds that making and judging this case takes."""
        blocks = self.blocks(Shape(instance.model.n, instance.model.r, instance.m))
        making = 100 + sum(block.length for block in blocks)
        return making + sum(condition.work(instance) for condition in self.statement.conditions)
