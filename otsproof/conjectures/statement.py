"""What a conjecture states, and whether that holds of one case."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from otsproof.conjectures.holes import Hole
from otsproof.conjectures.properties import is_symmetric
from otsproof.engine import paths
from otsproof.language import analysis
from otsproof.language.evaluation import Instance, evaluate
from otsproof.language.printing import as_written
from otsproof.language.terms import (
    Call,
    Comparison,
    LearnerName,
    Operation,
    Parameter,
    Term,
    Use,
    atoms,
    calls,
    conjuncts,
    parts,
)
from otsproof.model.arithmetic import Truth, Undefined
from otsproof.model.number_types import Num


@dataclass(frozen=True)
class Condition:
    """An assumption or a conclusion in the language."""

    term: Term

    @property
    def text(self) -> str:
        return self.term.span.source if self.term.span else as_written(self.term)

    @cached_property
    def names(self) -> frozenset[str]:
        """The names of the language's functions and variables that are used."""
        return frozenset(call.name for call in calls(self.term))

    @property
    def uses_m(self) -> bool:
        return "m" in self.names

    def holds(self, instance: Instance) -> Truth:
        return evaluate(self.term, instance)

    def work(self, instance: Instance) -> int:
        return analysis.work(self.term, instance)

    def sides(
        self, instance: Instance, value_of: Callable[[Term, Instance], Num | None] = evaluate
    ) -> Iterator[tuple[Term, Num]]:
        """Each defined side of each comparison with its value, if that is a computed number."""
        clauses = [self.term]  # a comparison within a side, as in P(…), has no one value
        for part in clauses:
            if isinstance(part, Operation):
                clauses += part.operands
            if isinstance(part, Use) and not part.bindings:
                clauses.append(part.body)
            if not isinstance(part, Comparison):
                continue
            for side in part.sides:
                if any(isinstance(inner, Call | Parameter) for inner in parts(side)):
                    with suppress(Undefined):
                        value = value_of(side, instance)
                        if value is not None and not isinstance(value, tuple | str):
                            yield side, value


@dataclass(frozen=True)
class PythonCondition:
    """A condition given as a Python function, which returns None where there is no case."""

    text: str = field(compare=False)
    function: Callable[[Instance], bool | None]
    uses_m: bool = True
    samples: bool = False
    """Whether the function tries only some of the learners or experiments that it speaks of."""
    foreign: bool = False
    """Whether the function is a user's."""

    def holds(self, instance: Instance) -> Truth:
        if (answer := self.function(instance)) is None:
            raise Undefined
        return answer

    def work(self, instance: Instance) -> int:
        """A guess at the work of one call: the work of a Bayes curve."""
        sizes = range(max(instance.m + 2, instance.model.n))
        return (
            2000
            + paths.plan(instance.model, instance.learner("bayes"), sizes).estimate.microseconds
        )


@dataclass(frozen=True)
class Statement:
    """However the holes are filled, if the assumptions hold then so does the conclusion."""

    holes: tuple[tuple[str, Hole], ...]
    """Each key or parameter that is left open."""
    assumptions: tuple[Condition | PythonCondition, ...]
    conclusion: Condition | PythonCondition

    @property
    def conditions(self) -> tuple[Condition | PythonCondition, ...]:
        return (*self.assumptions, self.conclusion)

    @cached_property
    def in_text(self) -> tuple[Condition, ...]:
        return tuple(c for c in self.conditions if isinstance(c, Condition))

    @property
    def all_in_text(self) -> bool:
        return len(self.in_text) == len(self.conditions)

    @cached_property
    def is_symmetric(self) -> bool:
        """Whether no condition tells inputs or labels apart, except through its learners."""
        return self.all_in_text and all(is_symmetric(each.term) for each in self.in_text)

    @property
    def uses_m(self) -> bool:
        return any(condition.uses_m for condition in self.conditions)

    @cached_property
    def names(self) -> frozenset[str]:
        """The names of the language's functions and variables that are used."""
        return frozenset(name for condition in self.in_text for name in condition.names)

    @cached_property
    def learners(self) -> tuple[str, ...]:
        """The names of the learners that the conditions call."""
        terms = (part for condition in self.in_text for part in parts(condition.term))
        return tuple(sorted({term.name for term in terms if isinstance(term, LearnerName)}))

    @cached_property
    def needed_atoms(self) -> list[list[Term]]:
        """Groups of atoms, cut down to their essential parts. A case has one defined in each."""
        needed = [
            part
            for condition in self.in_text
            for part in (
                [condition.term] if condition is self.conclusion else conjuncts(condition.term)
            )
        ]
        return [[analysis.essential(atom) for atom in atoms(part)] for part in needed]

    def judge(self, instance: Instance) -> bool | None:
        """Whether the conclusion holds; None if it is undefined, or an assumption is not true."""
        try:
            if all(assumption.holds(instance) for assumption in self.assumptions):
                return bool(self.conclusion.holds(instance))
        except Undefined:
            pass
        return None
