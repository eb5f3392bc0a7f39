"""Couple the patterns of repeats at sizes m and m + 1, by a maximum flow on integers."""

from collections import Counter
from collections.abc import Iterator
from math import gcd, perm

import networkx as nx
from sympy.utilities.iterables import partitions

from otsproof.engine.fast.occupancy import sequences
from otsproof.model.number_types import Num
from otsproof.model.numbers import integers, multinomial, normalised, ratio

Pattern = tuple[int, ...]
Flow = dict[Pattern, dict[Pattern, int]]


def pattern_law(n: int, m: int) -> dict[Pattern, Num]:
    """Given the test point, the probability of each pattern: its counts of draws, falling."""
    weights = {}
    for parts in partitions(m, m=n - 1):
        pattern = tuple(sorted(Counter(parts).elements(), reverse=True))
        ways = multinomial(pattern) * multinomial(list(parts.values())) * perm(n - 1, len(pattern))
        weights[pattern] = ratio(ways, perm(len(pattern)) * (n - len(pattern)))
    return dict(sorted(zip(weights, normalised(weights.values()), strict=True), reverse=True))


def grown(pattern: Pattern, n: int) -> Iterator[Pattern]:
    """The patterns after one more draw that avoids the test point: a new input first."""
    if len(pattern) < n - 1:
        yield (*pattern, 1)
    for part in sorted(set(pattern)):
        i = pattern.index(part)
        yield (*pattern[:i], part + 1, *pattern[i + 1 :])


def couple(before: dict[Pattern, Num], after: dict[Pattern, Num], n: int) -> Flow | None:
    """Whole amounts on the steps from one law to the other, if the laws can be coupled."""
    amounts, total = integers([*before.values(), *after.values()])
    network = nx.DiGraph()
    for pattern, amount in zip(before, amounts, strict=False):
        network.add_edge("source", pattern, capacity=amount)
        network.add_edges_from((pattern, larger) for larger in grown(pattern, n))
    for pattern, amount in zip(after, amounts[len(before) :], strict=True):
        network.add_edge(pattern, "sink", capacity=amount)
    value, flow = nx.maximum_flow(network, "source", "sink")
    if value != total:
        return None
    common = gcd(*(amount for pattern in before for amount in flow[pattern].values()))
    return {p: {larger: flow[p][larger] // common for larger in grown(p, n)} for p in before}


def coupling(n: int, m: int) -> Flow | None:
    return couple(pattern_law(n, m), pattern_law(n, m + 1), n)


def steps_are_possible(n: int, m: int) -> bool:
    """The key step of the argument for all sizes, on the number k of distinct inputs.

    The mass that must move from k at size m + 1 to k − 1 at size m is not negative, and is no more
    than dropping the last draw would move.
    """
    *_, before, after = (ways[:n] for ways in sequences(n, m + 1))
    for k in range(1, len(after)):
        must_move = sum(before[:k]) * sum(after) - sum(after[:k]) * sum(before)
        if not 0 <= must_move <= before[k - 1] * (n - k + 1) * sum(before):
            return False
    return True
