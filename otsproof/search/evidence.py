"""All that a search has learnt, from whatever source. `verdicts` says what it amounts to."""

from dataclasses import dataclass, field

from otsproof.conjectures.holes import Point
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.sizes import Reach
from otsproof.formats.problem import Problem
from otsproof.formats.schema import Json
from otsproof.language.evaluation import Instance
from otsproof.search.shares import Shares
from otsproof.search.tasks import RANDOM, Word, weight

DRAWING = 1500
"""The microseconds in which Hypothesis draws a point."""


@dataclass
class Coverage:
    """What is known of one shape."""

    work: int
    table_work: int
    batched: bool | None = False
    """None if batches may serve, but the rounds are still too short to repay them."""
    shares: Shares = field(init=False)
    enumerated: int = 0
    drawn: int = 0
    tried: int = 0
    met: int = 0
    failed: bool = False
    """Whether an exact counterexample was met."""
    word: Word | None = None
    """That of z3; or, where there is no hole, that of the fastest path on the one case."""
    cross_checked: bool = False
    answers: dict[Point, bool | None] = field(default_factory=dict)
    """Those of the plain engine, in cross-checks."""
    stops: dict[int, str] = field(default_factory=dict)
    """In a tail: each size at which some problem was left, with why it has no closed form."""
    exhausted: bool = False
    """Whether all the problems of such a tail have been tried."""
    solver_turns: int = 0
    for_solver: bool = True
    """False once z3 has nothing more to say."""

    def __post_init__(self) -> None:
        self.set_out(self.batched)

    def set_out(self, batched: bool | None) -> None:
        """Start the shares anew, from estimates of what a point takes."""
        efforts: dict[str, float] = {
            "enumeration": self.work,
            "optimisation": self.table_work + 200,
        }
        if batched:
            efforts = dict.fromkeys([*efforts, RANDOM], 1 + self.table_work / 400)
        self.batched, self.shares = batched, Shares(efforts | {"Hypothesis": self.work + DRAWING})

    @property
    def contradicted(self) -> bool:
        """Whether an exact case goes against the word."""
        return (self.word is not None and self.failed) or (self.word == "vacuous" and self.met > 0)


@dataclass(frozen=True)
class Counterexample:
    shape: Shape
    point: Point
    rung: str
    reach: Reach | None = None
    """If all sizes were tried in their order: where it fails first."""

    @property
    def rank(self) -> tuple[Shape, int]:
        return self.shape, weight(self.point)


@dataclass(frozen=True)
class Witness:
    """A counterexample that has been recomputed from its own problem file."""

    problem: Problem
    instance: Instance
    engine: str
    found_by: str
    smallest: str | None = None
    past_limit: bool = False
    """Whether it fails only at sizes that no engine is asked about."""


@dataclass
class Sweep:
    """All the problems on so many inputs and labels, each at every size within reach."""

    shape: Shape
    ways: list[Reach] = field(default_factory=list)
    """Those of the statement less its assumptions on the hole."""
    assumed: list[Reach] = field(default_factory=list)
    """Those of the whole statement."""
    met: int = 0
    finished: bool = True
    counterexample: Counterexample | None = None
    disputed: int | None = None
    """A size at which the joint table gave another answer than the closed forms."""

    @property
    def holds(self) -> bool:
        return self.finished and all(way.failing is None for way in self.ways)


@dataclass(frozen=True)
class Solution:
    """The word of exact formulas in one parameter: three sets as text, each empty if it is."""

    holds: str
    fails: str
    skipped: str
    example: Counterexample | None
    """A simple rational value that fails, if there is any."""
    answers: dict[Shape, dict[Point, bool | None]]
    """What the formulas say at each end and breakpoint, and inside each piece."""
    with_cases: list[Shape]
    """The shapes that are a case at some value."""


@dataclass
class Evidence:
    coverage: dict[Shape, Coverage] = field(default_factory=dict)
    """The shapes in which one case fits well within the time."""
    best: Counterexample | None = None
    """The smallest exact counterexample so far."""
    witness: Witness | None = None
    too_long: bool = False
    """Whether that was recomputed, but has numbers that no problem file can hold."""
    solution: Solution | None = None
    sweeps: list[Sweep] | None = None
    """If they stand in place of the ladder."""
    proof: Json | None = None
    """A certificate of the claim, which the verifier has accepted."""
    no_proof: str | None = None
    """Why the prover gave none."""
    doubts: dict[Shape, str] = field(default_factory=dict)
    stuck: bool = False
    """Whether a call of a user's learner never returned, so that its costs may not even exist."""
    notes: list[str] = field(default_factory=list)

    @property
    def met(self) -> int:
        return sum(known.met for known in (*self.coverage.values(), *(self.sweeps or ())))

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)
