"""What a claim is made of. The properties, `check`, the search and the reports all read this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import pairwise, permutations
from typing import Any

from hypothesis.strategies import SearchStrategy

from otsproof.claims.experiments import Experiment
from otsproof.engine import cube, paths, table
from otsproof.engine.refinement import Refinement, drop_last_pair, one_more_pair
from otsproof.formats.kinds import for_file
from otsproof.formats.problem import Problem, learners_of, model_of, problem_of
from otsproof.formats.schema import Json
from otsproof.language.evaluation import Instance, evaluate
from otsproof.language.parsing import parse
from otsproof.language.registry import Type
from otsproof.language.terms import Term
from otsproof.model.alphabets import Word
from otsproof.model.arithmetic import Undefined
from otsproof.model.core import Model
from otsproof.model.learners import BUILT_IN, Constant, Learner, bayes
from otsproof.model.number_types import Num, Vector
from otsproof.model.priors import Mixture, Target, all_words
from otsproof.proofs import lean
from otsproof.proofs.statements import problem_spec

ANY_LEARNER = "a"
NO_TABLES = Refinement({}, {}, drop_last_pair)
NO_EXPERIMENT = Experiment(0, 0)


@dataclass(frozen=True)
class Case:
    """One thing that a claim speaks of. A claim says which of the fields it uses."""

    model: Model
    m: int = 0
    learner: Learner = bayes
    word: Word = b""
    """A center, or a guess at each input."""
    refinement: Refinement = NO_TABLES
    experiment: Experiment = NO_EXPERIMENT
    z: Vector = ()
    """A number for each label."""

    @classmethod
    def of(cls, m: int = 0, /, **keys: Any) -> Case:
        return cls(model_of(Problem(**keys)).but(engine="table"), m)

    def but(self, **changes: Any) -> Case:
        return replace(self, model=self.model.but(**changes))

    def cost(self, learner: Learner, size: int) -> Num:
        return paths.cost(self.model, learner, size)

    def curve(self, learner: Learner = bayes, upto: int | None = None) -> list[Num]:
        """The costs at the defined sizes up to `upto`, which is n − 1 unless given."""
        sizes = range(self.model.n if upto is None else upto + 1)
        return [cost for cost in paths.costs(self.model, learner, sizes) if cost is not None]

    def target_curve(self, f: Target) -> list[Num]:
        """E(c | f, m′) for Bayes."""
        return self.but(truth=Mixture((f,), (1,))).curve()

    def target_curves(self) -> list[list[Num]]:
        """E(c | f, m′) for Bayes, for each target of positive probability."""
        return [self.target_curve(f) for f in self.model.prior.listed().merged()]

    @property
    def has_a_shape(self) -> bool:
        """A curve with fewer than two defined sizes is no case of a claim about its shape."""
        return self.model.defined(1)

    def targets_agree(self) -> bool:
        average = self.curve()
        return all(curve == average for curve in self.target_curves())

    def breaking_pairs(self, center: Word) -> list[tuple[Word, Word]]:
        """The pairs that break the definition of a relative ideal, by trying every pair."""
        p, pairs = cube.weights_of(self.model), permutations(all_words(self.model.n, 2), 2)
        return [
            (u, v) for u, v in pairs if p.get(u, 0) > p.get(v, 0) and cube.farther(u, v, center)
        ]

    def one_more_pair_refines(self) -> bool | None:
        return one_more_pair(self.model, self.m).holds() if self.model.defined(self.m + 1) else None

    def finer_costs_no_more(self, learner: Learner) -> bool:
        fine, coarse = self.refinement.fine, self.refinement.coarse
        model = self.model.but(truth=None)  # so that the learner guesses from the table itself
        return bool(
            table.table_cost(model, learner, fine) <= table.table_cost(model, learner, coarse)
        )

    def problem(self) -> Problem:
        learners = None
        if isinstance(self.learner, Constant):
            learners = {"g": for_file(self.model, self.learner)}
        return problem_of(self.model, learners)

    def details(self) -> list[str]:
        """What the problem file does not say."""
        lines = [f"m = {self.m}"]
        if self.learner is not bayes:
            known = self.learner.name in BUILT_IN or isinstance(self.learner, Constant)
            lines.append(f"learner: {self.learner.name if known else self.learner!s}")
        if self.word:
            lines.append(f"word: {self.model.guesses.spell(self.word)}")
        if self.refinement is not NO_TABLES:
            difference = self.refinement.first_difference()
            lines.append(
                f"T fails {difference.describe(self.model)}" if difference else str(self.refinement)
            )
        if self.experiment is not NO_EXPERIMENT:
            lines.append(f"with {self.experiment}")
        if self.z:
            lines.append(f"with z = {self.z}")
        return lines

    def __repr__(self) -> str:
        return f"<{self.problem()!r}; {'; '.join(self.details())}>"


@dataclass(frozen=True)
class Says:
    """A condition in the language of conjectures. It gives None where a term is undefined."""

    term: Term

    def __call__(self, case: Case) -> bool | None:
        try:
            return bool(evaluate(self.term, Instance(case.model, case.m)))
        except Undefined:
            return None


@cache
def says(text: str) -> Says:
    return Says(parse(text, Type.TRUTH))


def is_constant(curve: list[Num]) -> bool:
    return len(set(curve)) == 1


def rises(curve: list[Num]) -> bool:
    return any(a < b for a, b in pairwise(curve))


@dataclass(frozen=True)
class Premise:
    """One named hypothesis of a claim."""

    name: str
    text: str
    holds: Callable[[Case], bool | None]
    opens: Mapping[str, Any] = field(default_factory=dict)
    """The conjecture keys that let a search leave this hypothesis behind."""
    reads: tuple[str, ...] | None = None
    """The keys in which a hole or a parameter could break it; None if that is not known."""
    despite: tuple[tuple[str, str], ...] = ()
    """Each of those keys with a hole that it holds under all the same."""


@dataclass(frozen=True)
class Corollary:
    """What a claim's theorem in Lean says of each size m and learner A, in the language."""

    text: str
    needs: tuple[Premise, ...] = ()
    """Beside the claim's hypotheses."""
    without: tuple[str, ...] = ()
    """The names of those of them that it does not need."""

    @cached_property
    def term(self) -> Term:
        return parse(self.text, Type.TRUTH, [ANY_LEARNER])


@dataclass(frozen=True)
class Proof:
    """The scope of a claim's certificate, and how to make the parts of its proof."""

    scope: Mapping[str, int]
    parts: Callable[[], Iterable[Json]]

    @classmethod
    def by_witness(cls, case: Case) -> Proof:
        return cls({}, lambda: [{"problem": problem_spec(case.model)}])


@dataclass(frozen=True)
class Example:
    """A problem for a report page, and the names of the exhibits to compute from it."""

    caption: str
    keys: Mapping[str, Any]
    learners: tuple[str, ...] = ("bayes",)
    upto: int | None = None
    exhibits: tuple[str, ...] = ("curves",)

    def problem(self) -> Problem:
        return Problem(**self.keys)

    def named(self) -> list[Learner]:
        known = BUILT_IN | learners_of(self.problem())
        return [known[name] for name in self.learners]


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: str
    source: str
    title: str
    informal: str = ""
    """The statement, for a claim that has none in Lean."""
    setting: tuple[Premise, ...] = ()
    """The hypotheses that say what the claim is about. Each may rely on those before it."""
    premises: tuple[Premise, ...] = ()
    """All its other hypotheses. The reports show what goes wrong without each."""
    conclusion: Callable[[Case], bool | None]
    """None where the case is none of the claim's, as at an undefined size."""
    conjecture: Mapping[str, Any] | None = None
    """If it fits the language: the keys of a conjecture file that states it, at small sizes."""
    corollaries: tuple[Corollary, ...] = ()
    """A conjecture that says one of these is told that it is an instance of the claim."""
    expected: str = "holds"
    argument: str
    example: Example

    cases: SearchStrategy[Case] | None = None
    """Cases that are built to meet the premises."""
    scope: str = ""
    """What `cases` range over."""
    side: Callable[[Case], bool] | None = None
    """For an "if and only if": whether a case is on its true side."""
    witnesses: Callable[[], list[Case]] | None = None
    """For a claim that something exists, or one that is false: the cases that show it."""
    identities: Callable[[], Mapping[str, bool]] = dict
    """Symbolic checks, each under a sentence that says what it shows."""
    proof: Proof | None = None
    rests_on: tuple[str, ...] = ()
    repair: str = ""
    """For a false claim: what is true instead."""

    space: Mapping[str, Any] | None = None
    """Conjecture keys, for a search with all the premises in place."""
    variants: Callable[[Case], Iterable[Case]] = lambda case: [case]
    """The cases to try for a problem and size that a search comes up with."""

    @property
    def statement(self) -> str:
        """The claim in English, with every hypothesis: the docstring of its Lean statement."""
        return self.informal or lean.sentences()[self.id]

    @property
    def assertion(self) -> str:
        """What a search tries to refute: the statement, or the sentence that it calls false."""
        if self.expected == "holds":
            return self.statement
        setting, negated = self.statement.split("It is false that ")
        sentence = negated.split(". ")[0].removesuffix(".")
        return f"{setting}{sentence[0].upper()}{sentence[1:]}."

    def judge(self, case: Case, without: str | None = None) -> bool | None:
        """Whether the conclusion holds; None if a premise fails, or this is no case."""
        hypotheses = (*self.setting, *self.premises)
        if all(premise.holds(case) for premise in hypotheses if premise.name != without):
            return self.conclusion(case)
        return None


def refuted(
    keys: Mapping[str, Any], m: int = 0, *, shown: Mapping[str, Any], **parts: Any
) -> Claim:
    """A false claim, whose witness is its example and its certificate too."""
    case = Case.of(m, **keys)
    return Claim(
        expected="refuted",
        witnesses=lambda: [case],
        scope=f"a witness on {case.model.n} inputs",
        proof=Proof.by_witness(case),
        example=Example("The witness.", keys, **shown),
        **parts,
    )
