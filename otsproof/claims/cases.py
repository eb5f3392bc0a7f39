"""Hypothesis strategies for the claims' cases: a model, with a size and whatever else is needed.

Each extreme is reached, but not all at once: sizes are drawn under a budget of work.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeAlias

from hypothesis import strategies as st

from otsproof.claims.claim import Case
from otsproof.engine.estimates.tables import table_work
from otsproof.engine.refinement import Refinement, merge, one_more_pair
from otsproof.engine.table import Table
from otsproof.model.core import Model
from otsproof.model.learners import Learner, bayes
from otsproof.model.priors import Mixture, all_words
from otsproof.search import generators
from otsproof.search.strategies import weights

WORK = 6000
"""The estimated microseconds that one table of a case may take."""
ANY = "1 to 5 inputs, 2 to 4 labels, and sizes within a budget of work"

Models: TypeAlias = st.SearchStrategy[Model]
Learners: TypeAlias = Callable[[Model], st.SearchStrategy[Learner]]


def plain(n: int, r: int = 2, **changes: Any) -> Model:
    """Claims are computed on the joint table: a fast path may rest on the claim itself."""
    return Model.standard(n, r, engine="table", **changes)


def models(inputs: str = "1..5", labels: str | int = "2..4", **keys: Any) -> Models:
    """The models of `otsproof.strategies.problems`, on the joint table."""
    drawn = st.deferred(lambda: generators.instances(inputs=inputs, labels=labels, m=0, **keys))
    return drawn.map(lambda case: case.model.but(engine="table"))


def sizes(
    model: Model,
    learner: Learner = bayes,
    *,
    least: int = 0,
    below: int = 8,
    ahead: int = 0,
    ordered: bool = False,
    work: int = WORK,
) -> st.SearchStrategy[int]:
    """Sizes m from `least` on, for which size m + `ahead` is defined and within the budget."""
    fitting = [
        m
        for m in range(least, below)
        if model.defined(m + ahead)
        and (m == least or table_work(model, learner, [m + ahead], ordered) <= work)
    ]
    return st.sampled_from(fitting[::-1] or [least])


@st.composite
def with_size(draw: st.DrawFn, /, of: Models, **limits: Any) -> Case:
    model = draw(of)
    return Case(model, draw(sizes(model, **limits)))


@st.composite
def with_learner(
    draw: st.DrawFn, /, of: Models, among: Learners = generators.any_learners, **limits: Any
) -> Case:
    model = draw(of)
    learner = draw(among(model))
    return Case(model, draw(sizes(model, learner, **limits)), learner)


@st.composite
def on_the_cube(draw: st.DrawFn, least_inputs: int = 2, most_inputs: int = 5) -> Case:
    """The setting of §4.2 at its last size, on up to 5 inputs: ideals, near misses and others."""
    n = draw(st.integers(least_inputs, most_inputs))
    return Case(plain(n, size="distinct", prior=draw(generators.binary_priors(n))), n - 1)


@st.composite
def helpful_or_not(draw: st.DrawFn, /, of: Models) -> Case:
    """With priors under which data cannot help, and those under which it mostly does."""
    model = draw(of)
    n, r = model.n, model.r
    if draw(st.booleans()):
        constants, heavy = (
            [bytes([y]) * n for y in range(r)],
            draw(st.permutations(range(3, 3 + r))),
        )
        spice = model.prior.listed().merged()
        model = model.but(prior=Mixture((*constants, *spice), (*heavy, *spice.values())))
    elif r**n <= 32 and draw(st.booleans()):
        model = model.but(prior=draw(generators.product_priors(n, r)))
    return Case(model, draw(sizes(model, least=1, below=n)))


@st.composite
def often_disjoint(draw: st.DrawFn, /, of: Models) -> Model:
    """Half of the time, the inputs are shared out between the sampling and a fixed test."""
    model = draw(of)
    if model.n == 1 or draw(st.booleans()):
        return model
    order, cut = draw(st.permutations(range(model.n))), draw(st.integers(1, model.n - 1))
    drawn, asked = (draw(generators.distributions(count)) for count in (cut, model.n - cut))
    sampling, test = (*drawn, *[0] * len(asked)), (*[0] * cut, *asked)
    return model.but(sampling=tuple(sampling[x] for x in order), test=tuple(test[x] for x in order))


@st.composite
def refinements(draw: st.DrawFn, /, of: Models) -> Case:
    """Any table of 2 to 8 rows, with zero rows and ties, merged by any map T."""
    model = draw(of)
    rows = draw(st.lists(weights(model.r) | st.just((0,) * model.r), min_size=2, max_size=8))
    mass = sum(map(sum, rows)) or 1
    fine: Table = {((), i): tuple(Fraction(p, mass) for p in row) for i, row in enumerate(rows)}
    image = {cell: ((), draw(st.integers(0, 2))) for cell in fine}.__getitem__
    return Case(model, refinement=Refinement(fine, merge(fine, image), image))


# The cases to try for a problem and a size that a search comes up with.


def as_refinement(case: Case) -> Iterator[Case]:
    if case.model.defined(case.m + 1):
        yield replace(case, refinement=one_more_pair(case.model, case.m))


def with_each_word(case: Case) -> Iterator[Case]:
    return (replace(case, word=word) for word in all_words(case.model.n, 2))


def with_each_tie_rule(case: Case) -> list[Case]:
    return [case, *(case.but(ties=g) for g in all_words(case.model.n, 2))]


def with_each_of(*learners: Learner) -> Callable[[Case], list[Case]]:
    return lambda case: [replace(case, learner=learner) for learner in learners]
