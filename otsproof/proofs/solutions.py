"""Solutions of minimax games, as the verifier reads them: a prior and a learner that meet."""

from collections.abc import Iterator
from contextlib import suppress

from otsproof.conjectures.space import Space
from otsproof.engine import minimax
from otsproof.formats.schema import Json
from otsproof.language.evaluation import Instance, evaluate
from otsproof.language.registry import ENTRIES, Type
from otsproof.language.terms import calls, free_slots
from otsproof.model.arithmetic import Undefined
from otsproof.model.errors import InputError
from otsproof.model.numbers import fraction, show
from otsproof.verifier.model import row_name


def solution_spec(solution: minimax.Solution) -> Json:
    """A prior and a learner. Of training sets in proportion, the first shortest is named."""
    model, learner, named = solution.model, {}, set()
    options = solution.words if solution.proper else range(len(model.guesses))
    situations = solution.situations(repeats=model.noise is not None)
    for d, q, seen in sorted(situations, key=lambda each: (len(each[0]), each[0])):
        if seen not in named:
            named.add(seen)
            chances = solution.play(seen)
            learner[row_name(d, q)] = [show(chances.get(option, 0)) for option in options]
    prior = solution.prior
    return {"prior": [show(prior.get(word, 0)) for word in solution.words], "learner": learner}


def sizes_named(space: Space, instance: Instance) -> Iterator[tuple[str, int]]:
    """Each size in the statement that has a value here, after the function that takes it."""
    for call in (call for each in space.statement.in_text for call in calls(each.term)):
        for position, term in enumerate(call.arguments):
            if term and free_slots(term) and call.name in minimax.IS_PROPER:
                raise InputError(
                    "a certificate cannot cover a minimax at a size that is a bound name"
                )
            is_size = term and ENTRIES[call.name].argument(position).type is Type.SIZE
            if term and is_size and not free_slots(term):
                with suppress(Undefined):
                    size = fraction(evaluate(term, instance))
                    if size >= 0 and size == int(size):
                        yield call.name, int(size)


def solutions(space: Space, instance: Instance) -> Json:
    """A solution for each minimax that the statement names, under a key such as "minimax(2)"."""
    return {
        f"{name}({size})": solution_spec(solution)
        for name, size in dict.fromkeys(sizes_named(space, instance))
        if name in minimax.IS_PROPER
        if (solution := minimax.solve(instance.model, size, minimax.IS_PROPER[name]))
    }
