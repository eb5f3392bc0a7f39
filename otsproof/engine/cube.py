"""The priors on the Hamming cube that are relative ideals (§4.2).

A prior is a relative ideal with center g if u ⊕ g ≥ v ⊕ g implies P(u) ≤ P(v).
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import Any, TypeAlias

from otsproof.model.alphabets import Word
from otsproof.model.arithmetic import Arithmetic, Truth
from otsproof.model.core import Model
from otsproof.model.cube import Edge as Edge
from otsproof.model.cube import flip as flip
from otsproof.model.number_types import Num
from otsproof.model.priors import all_words

Weights: TypeAlias = Mapping[Any, Num]
"""The probability of each word; a word that is left out has none."""


def is_binary(model: Model) -> bool:
    """Whether the prior lives on the cube."""
    return model.r == 2 and model.prior.on_functions


def weights_of(model: Model) -> Weights:
    return model.prior.listed().merged()


def steps_toward(word: Word, center: Word) -> Iterator[Word]:
    return (flip(word, x) for x in range(len(word)) if word[x] != center[x])


@lru_cache(maxsize=8)
def oriented(center: Word) -> Any:
    """The cube as a directed graph in which every edge is a step toward the center."""
    import networkx as nx

    words = all_words(len(center), 2)
    return nx.freeze(nx.DiGraph({word: list(steps_toward(word, center)) for word in words}))


def farther(u: Word, v: Word, center: Word) -> bool:
    """The paper's order: u ⊕ g ≥ v ⊕ g."""
    return all(a ^ g >= b ^ g for a, b, g in zip(u, v, center, strict=True))


def chain(u: Word, v: Word, center: Word) -> list[Word]:
    """A path of edges from u to v, for u farther than v: always the first in counting order."""
    import networkx as nx

    cube = oriented(center)
    between = cube.subgraph(nx.ancestors(cube, v) | {v})
    path = [u]
    while path[-1] != v:
        path.append(min(between.successors(path[-1])))
    return path


def breaking_edge(weights: Weights, center: Word) -> Edge | None:
    """An edge toward `center` along which the weight falls, if there is one."""
    for tail in sorted(weights):
        for head in steps_toward(tail, center):
            if weights[tail] > weights.get(head, 0):
                return Edge(tail, head)
    return None


def _demands(weights: Weights, n: int) -> list[dict[int, Edge]]:
    """For each input: the labels that a center must have there, each with an edge that says so.

    An edge with a heavier end demands that end's label, whatever the center is elsewhere.
    So centers are found input by input, from the words of positive weight alone.
    """
    demands: list[dict[int, Edge]] = [{} for _ in range(n)]
    for head in sorted(weights):
        for x in range(n):
            if head[x] not in demands[x] and weights[head] > weights.get(flip(head, x), 0):
                demands[x][head[x]] = Edge(flip(head, x), head)
    return demands


def center_labels(weights: Weights, n: int) -> list[list[int]]:
    """For each input, the labels that a center may have. The centers are all their products."""
    return [[y for y in (0, 1) if 1 - y not in demand] for demand in _demands(weights, n)]


def centers(weights: Weights, n: int) -> list[Word]:
    return [bytes(word) for word in product(*center_labels(weights, n))]


def is_ideal(weights: Weights, n: int) -> bool:
    return all(center_labels(weights, n))


def ideal_condition(weights: Weights, n: int, arithmetic: Arithmetic) -> Truth:
    """`is_ideal` for weights that may be symbolic: along each input, all edges lean one way."""

    def lean(x: int, relation: str) -> Truth:
        pairs = ((weights.get(u, 0), weights.get(flip(u, x), 0)) for u in all_words(n, 2) if u[x])
        return arithmetic.every([arithmetic.compare(relation, *pair) for pair in pairs])

    return arithmetic.every([arithmetic.some([lean(x, "<="), lean(x, ">=")]) for x in range(n)])


def conflict(weights: Weights, n: int) -> tuple[Edge, Edge] | None:
    """Why there is no center: two edges along one input, with heavier heads that differ there."""
    return next(((d[0], d[1]) for d in _demands(weights, n) if len(d) == 2), None)
