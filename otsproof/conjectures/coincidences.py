"""What changes in a model at special values of its parameters, beyond its numbers.

Two targets may become one, a stochastic target may become a function, and a target may drop out.
The engine tells targets apart by how they are written, so it must be told of these. The learner
`map` and the lists `prior` and `truth` depend on them; a mean over targets does not.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from numbers import Rational
from operator import sub
from typing import TypeAlias, TypeVar

from otsproof.language.learners import terms_of
from otsproof.language.terms import Term, calls
from otsproof.model.core import Model
from otsproof.model.errors import LimitError
from otsproof.model.learners import Learner, MostProbableTarget
from otsproof.model.number_types import Matrix, Num
from otsproof.model.priors import Mixture, Prior, Target, observed, own_sampling

T = TypeVar("T")
Vanish: TypeAlias = Callable[[Sequence[Num]], bool]
"""A function that says whether some formulas are all 0 in the case at hand."""
MAX_CASES = 200


def tells_targets_apart(terms: Iterable[Term], learners: Collection[Learner]) -> bool:
    """Whether some terms, which call these learners, may change where two targets coincide."""
    names = {call.name for term in (*terms, *terms_of(learners)) for call in calls(term)}
    kinds = {type(each) for learner in learners for each in learner.consulted()}
    return bool(names & {"prior", "truth"}) or MostProbableTarget in kinds


def query_tells_apart(model: Model) -> bool:
    return isinstance(model.query, Learner) and tells_targets_apart([], [model.query])


def with_coincidences(
    model: Model, vanish: Vanish = lambda values: not any(values), functions: bool = True
) -> Model:
    """The model with equal targets written alike; with `functions`, as words where they are."""

    def all_zero(values: Iterable[Num]) -> bool:
        values = list(values)
        if any(value != 0 for value in values if isinstance(value, Rational)):
            return False
        formulas = [value for value in values if not isinstance(value, Rational)]
        return not formulas or vanish(formulas)

    def as_function(target: Matrix) -> Target:
        if own_sampling(target):
            return target
        word = bytearray()
        for row in target:
            if (label := next((y for y, p in enumerate(row) if all_zero([1 - p])), None)) is None:
                return target
            word.append(label)
        return bytes(word)

    def same(f: Target, g: Target) -> bool:
        own, other = own_sampling(f) or (), own_sampling(g) or ()
        if len(own) != len(other) or not all_zero(map(sub, own, other)):
            return False
        rows = zip(observed(f, model.r, None), observed(g, model.r, None), strict=True)
        return all_zero(left[y] - right[y] for left, right in rows for y in range(1, model.r))

    def rewritten(prior: Prior) -> Prior:
        if not isinstance(prior, Mixture):
            return prior
        targets = [
            f if isinstance(f, bytes) or not functions else as_function(f) for f in prior.targets
        ]
        fixed = [f for f in targets if not _varies(f) and not (functions and isinstance(f, bytes))]
        for i, f in enumerate(targets):
            if _varies(f):
                targets[i] = next((g for g in fixed if g is f or same(f, g)), f)
                if targets[i] is f:
                    fixed.append(f)
        if model.ties == "split":
            return Mixture(tuple(targets), prior.weights, prior.sum_to_one)
        # Ties are broken by where a target is first listed with some weight.
        counts = Counter(targets)
        weights = (
            0 if counts[f] > 1 and all_zero([weight]) else weight
            for f, weight in zip(targets, prior.weights, strict=True)
        )
        return Mixture(tuple(targets), tuple(weights), prior.sum_to_one)

    return model.but(prior=rewritten(model.prior), truth=model.truth and rewritten(model.truth))


def _varies(target: Target) -> bool:
    if isinstance(target, bytes):
        return False
    rows = (*target, own_sampling(target) or ())
    return not all(isinstance(chance, Rational) for row in rows for chance in row)


def cases(
    compute: Callable[[Vanish], T], possible: Callable[[list[Num], list[Num]], bool]
) -> Iterator[tuple[list[Num], list[Sequence[Num]], T]]:
    """`compute` under each way to answer its questions, with the special cases first.

    A case comes with the formulas that are 0 in it, and the lists of formulas that are not all 0.
    `possible(known, more)` may rule out that some more formulas are 0, beside those known to be.
    """
    plans: list[list[bool]] = [[]]

    def follow(plan: list[bool]) -> tuple[list[Num], list[Sequence[Num]], T]:
        zero, others = list[Num](), list[Sequence[Num]]()
        asked: dict[tuple[Num, ...], bool] = {}

        def vanish(values: Sequence[Num]) -> bool:
            if tuple(values) in asked:
                return asked[tuple(values)]
            if len(asked) < len(plan):
                answer = plan[len(asked)]
            elif answer := possible(zero, list(values)):
                plans.append([*asked.values(), False])
            asked[tuple(values)] = answer
            if answer:
                zero.extend(values)
            else:
                others.append(values)
            return answer

        return zero, others, compute(vanish)

    for _ in range(MAX_CASES):
        yield follow(plans.pop())
        if not plans:
            return
    raise LimitError(
        f"the parameters have more than {MAX_CASES} special cases, in which targets coincide or "
        "inputs are never drawn; give some of them a value"
    )
