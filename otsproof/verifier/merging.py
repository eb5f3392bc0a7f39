"""Which training sets may be summed as one. It is read from each term's tree, and never declared.

Rule `counts` sums the orders of a training set, and rule `seen-sets` sums its repeats too. A term
allows that if the training set reaches only functions that cannot tell the difference.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from . import terms
from .model import Learner, Listed, Problem


class _Merged(IntEnum):
    """How a value depends on which of the merged training sets was drawn."""

    NOT_AT_ALL = 0
    DERIVED = 1
    """A sequence that is known only up to order, or only up to order and repeats."""
    AS_DRAWN = 2
    """The training set itself."""


_IGNORE_REPEATS = ("set", "all", "any")
_IGNORE_ORDER = (*_IGNORE_REPEATS, "len", "sorted", "sum", "prod", "mean", "draw")


def ignores_order(p: Problem, learner: Learner) -> bool:
    if learner.term is not None:
        return _ignores(p, learner, learner.term, repeats=False)
    return all(ignores_order(p, other) for other in learner.among)


def term_ignores_order(p: Problem, term: terms.Node) -> bool:
    """Whether the E, Var or P is the same for all orders of each `sample(k)` that it reads."""
    return _Reading(p, repeats=False).is_blind(term, {})


def sees_only_sets(p: Problem, learner: Learner) -> bool:
    """Whether each input always shows one label, and seeing it again changes no choice."""
    if p.noise or not p.design.repeats or not isinstance(p.nature, Listed):
        return False
    drawn = [x for x in range(p.n) if p.sampling[x]]
    words = [f.word for f in p.nature.targets if f.word]
    if len(words) < len(p.nature.targets):
        return False
    p.budget.spend(len(words) * p.n * (1 + len(learner.words) + len(p.hypotheses)))
    if learner.term is not None:
        return _ignores(p, learner, learner.term, repeats=True)
    match learner.kind:
        case "bayes" | "gibbs" | "map":
            return isinstance(p.prior, Listed) and all(f.word for f in p.prior.targets)
        case "erm":  # if one word is best on every pair, the best words are just those
            least = [
                [min(p.loss[h[x]][y] for h in learner.words) for y in range(p.r)]
                for x in range(p.n)
            ]
            return all(
                any(all(p.loss[h[x]][f[x]] == least[x][f[x]] for x in drawn) for h in learner.words)
                for f in words
            )
        case "one-inclusion":
            return all(any(all(h[x] == f[x] for x in drawn) for h in p.words()) for f in words)
    return learner.kind in ("memoriser", "constant", "random")


def _ignores(p: Problem, learner: Learner, term: terms.Term, repeats: bool) -> bool:
    key = id(learner), repeats
    if key not in p.merged:
        p.merged[key] = _Reading(p, repeats).is_blind(term, {"d": _Merged.AS_DRAWN})
    return p.merged[key]


class _Tells(Exception):
    """A term may tell two of the merged training sets apart."""


@dataclass(frozen=True)
class _Reading:
    p: Problem
    repeats: bool
    """Whether repeats are merged, beside order."""

    def is_blind(self, node: terms.Node, names: Mapping[str, _Merged]) -> bool:
        self.p.budget.spend(node.weight)
        try:
            self.plain(names, node)
        except _Tells:
            return False
        return True

    def plain(self, names: Mapping[str, _Merged], *nodes: terms.Node) -> None:
        """Everything about these values may matter."""
        if any(self.read(node, names) for node in nodes):
            raise _Tells

    def read(self, node: terms.Node, names: Mapping[str, _Merged]) -> _Merged:
        match node:
            case terms.Name(name):
                return names.get(name, _Merged.NOT_AT_ALL)
            case terms.Apply("sample", size):
                self.plain(names, *size)
                return _Merged.AS_DRAWN
            case terms.Use(_, parameters, arguments, body):
                given = [self.read(argument, names) for argument in arguments]
                return self.read(body, dict(zip(parameters, given, strict=True)))
            case terms.Comprehension():
                return self.comprehension(node, dict(names))
            case terms.Operation("+", left, right):
                return min(max(self.read(left, names), self.read(right, names)), _Merged.DERIVED)
            case terms.Apply(function, (entries,)) if function in (
                _IGNORE_REPEATS if self.repeats else _IGNORE_ORDER
            ):
                self.read(entries, names)
            case terms.Extreme(_, arguments):
                for argument in arguments:
                    self.read(argument, names)
            case terms.Comparison((entry, entries), ("in" | "not in",)):
                self.plain(names, entry)
                self.read(entries, names)
            case terms.Apply("predictive", (d, q)):
                self.plain(names, q)
                self.given_to(Learner("bayes"), self.read(d, names))
            case terms.Run(learner, (d, *q)):
                self.plain(names, *q)
                self.given_to(self.p.learner(learner), self.read(d, names))
            case _:
                self.plain(names, *node.children)
        return _Merged.NOT_AT_ALL

    def given_to(self, learner: Learner, d: _Merged) -> None:
        if self.repeats:
            ignores = d is _Merged.AS_DRAWN and sees_only_sets(self.p, learner)
        else:
            ignores = ignores_order(self.p, learner)
        if d and not ignores:
            raise _Tells

    def comprehension(self, node: terms.Comprehension, names: dict[str, _Merged]) -> _Merged:
        result = _Merged.NOT_AT_ALL
        for clause in node.clauses:
            if clause.pattern is None:
                self.plain(names, clause.term)
            elif self.read(clause.term, names):
                result = _Merged.DERIVED
            names |= dict.fromkeys(terms.names_in(clause.pattern), _Merged.NOT_AT_ALL)
        self.plain(names, node.body)
        if result and self.repeats and any(map(terms.draws, terms.inside(node))):
            raise _Tells  # each repeat would draw afresh
        return result
