"""The search takes no shortcut for a kind of term that it does not know."""

from dataclasses import dataclass

from otsproof.conjectures.properties import NONLINEAR, degree, is_semialgebraic, is_symmetric
from otsproof.language.parsing import parse
from otsproof.language.registry import Type
from otsproof.language.terms import Operation


@dataclass(frozen=True)
class NewKindOfNode:
    pass


def properties(term):
    return is_symmetric(term), is_semialgebraic(term), degree(term, False, lambda name: False)


def test_an_unknown_node_allows_no_shortcut():
    cost = parse("majority(m)", Type.NUMBER)
    assert properties(cost) == (True, True, 1)
    assert properties(Operation("+", (cost, NewKindOfNode()))) == (False, False, NONLINEAR)
