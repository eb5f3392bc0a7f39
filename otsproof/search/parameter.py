"""A conjecture whose only hole is one parameter: the exact set of values on which it holds."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from otsproof.conjectures.holes import Point, within
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.formats.problem import model_of
from otsproof.language.evaluation import Instance
from otsproof.model.core import Model
from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction
from otsproof.search.evidence import Counterexample, ParameterSets
from otsproof.search.runner import Deadline

GRID = sorted({Fraction(top, bottom) for bottom in range(1, 7) for top in range(bottom + 1)})
"""Shares of the range that are cross-checked, wherever the breakpoints are said to be."""


def applies(space: Space) -> bool:
    single = space.parameters is not None and len(space.holes) == 1 and space.tail is None
    return single and bool(space.shapes) and space.statement.all_in_text and not space.irrational


def _over_all_shapes(answers: Sequence[bool | None]) -> bool | None:
    if False in answers:
        return False
    return True if True in answers else None


def solve(
    space: Space, found: Counterexample | None, deadline: Deadline
) -> Iterator[ParameterSets]:
    """Find where the claim holds: at the values where some shape has a case, and none fails.

    The value of a counterexample that was `found` already is cross-checked too.
    """
    from otsproof.symbolic import pieces

    assert space.parameters is not None
    ((name, (low, high)),) = space.parameters.ranges.items()
    layers, example, answers = [], None, dict[Shape, dict[Point, bool | None]]()

    def point_at(value: Num) -> Point:
        share = fraction((value - low) / (high - low))
        return ((share.denominator - share.numerator, share.numerator),)

    for shape in space.shapes:

        def judge(model: Model, value: Num, shape: Shape = shape) -> bool | None:
            deadline.check()
            return space.judge(Instance(model, shape.m, space.learners(shape), {name: value}))

        base = model_of(space.bases[shape[:2]])
        layers.append(layer := pieces.pieces(space.parameters, base, judge, space.tells_apart))
        failing = (pieces.sample_of(piece) for piece in layer if piece.value is False)
        if (
            example is None
            and (value := next((x for x in failing if x is not None), None)) is not None
        ):
            example = Counterexample(shape, point_at(value), "exact formulas")
        shares = [*GRID, *([Fraction(found.point[0][1], sum(found.point[0]))] if found else [])]
        values = [within((low, high), (1 - share, share)) for share in shares]
        values += [x for piece in layer for x in pieces.probes_of(piece)]
        answers[shape] = {point_at(x): pieces.value_at(layer, x) for x in values}
    whole = pieces.overlay(layers, _over_all_shapes)
    holds, fails, skipped = (
        " or ".join(pieces.interval_text(piece, name) for piece in whole if piece.value is answer)
        for answer in (True, False, None)
    )
    with_cases = [
        shape
        for shape, layer in zip(space.shapes, layers, strict=True)
        if any(piece.value is not None for piece in layer)
    ]
    yield ParameterSets(holds, fails, skipped, example, answers, with_cases)
