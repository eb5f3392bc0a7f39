"""Judging many points of a shape at once.

The engine and the evaluator run once on `circuits.Tracing`, an arithmetic that records their steps.
`judge` replays those on arrays, in the kinds of number of `machines`. Those two load NumPy.
"""

from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.search import solver


def applies(space: Space, shape: Shape) -> bool:
    """Whether the engine takes the same rational steps at all points with one sampling support.

    The steps differ where the class is a hole, or where targets may coincide and a term tells them
    apart. With several parameters, each point must also be checked to be a problem at all.
    """
    if space.any_class or not any(block.length > 1 for block in space.blocks(shape)):
        return False
    if space.parameters and (space.tells_apart or len(space.parameters.ranges) > 1):
        return False
    model = space.dense(shape).model
    if space.tells_apart and not (model.prior.on_functions and model.nature.on_functions):
        return False
    return not space.irrational and solver.can_express(space, shape)
