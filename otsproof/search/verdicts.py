"""The one place where evidence is ranked, and a verdict is given with its scope."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from otsproof.conjectures import sizes
from otsproof.conjectures.scopes import describe, describe_shapes, left_out
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.conjectures.statement import PythonCondition
from otsproof.formats.schema import Json
from otsproof.language.learners import costliest_part
from otsproof.language.printing import as_written
from otsproof.search import enumeration
from otsproof.search.evidence import Evidence, ParameterSets, Sweep, Witness

ORDER = "inputs, then labels, then m, then total weight"
"""The order by which counterexamples are compared."""
_NO_CASE = "an assumption fails or the claim is undefined"


@dataclass(frozen=True)
class SearchOutcome:
    """The verdict of a search, with its scope and its evidence."""

    verdict: str
    scope: str
    cases: int
    witness: Witness | None = None
    certificate: Json | None = None
    holds_on: str | None = None
    notes: tuple[str, ...] = ()
    interrupted: bool = False


def verdict(space: Space, evidence: Evidence, seed: int) -> SearchOutcome:
    """The verdict that the evidence supports. From the strongest evidence to the weakest:

    1. an exact counterexample, recomputed;
    2. a sign against the claim, a disagreement or a stuck learner, which leaves it unknown;
    3. a certificate that the verifier accepts;
    4. a decision by exact formulas or by z3, once the plain engine has cross-checked it;
    5. the cases that were tried.
    """
    met, solution = evidence.met, trusted_solution(evidence)
    against = [*_disagreements(space, evidence), *_doubts(space, evidence)]
    if evidence.witness or evidence.too_long:
        outcome = SearchOutcome("refuted", _scope(space, space.shapes), met, evidence.witness)
        outcome = _with_formulas(outcome, solution) if solution else outcome
        if values := evidence.values:
            notes = (f"It fails for {values.fails}.",)
            outcome = replace(outcome, holds_on=values.holds or "no value", notes=notes)
        against = [*_disagreements(space, evidence)]
    elif against or evidence.stuck:
        outcome = replace(_by_cases(space, evidence, seed), verdict="unknown")
    elif evidence.sweeps is not None:
        outcome = _by_sweeps(space, evidence.sweeps, evidence.proof)
    elif evidence.proof and space.last_n and (met or _is_out_of_reach(space, evidence)):
        scope = describe(space, space.all_shapes)
        outcome = SearchOutcome("proved", scope, met, certificate=evidence.proof)
    elif evidence.proof and met:
        scope = _proved_scope(space, evidence, evidence.proof["statement"]["cases"])
        outcome = SearchOutcome("proved", scope, met, certificate=evidence.proof)
        outcome = replace(outcome, holds_on=solution.holds) if solution else outcome
    elif solution:
        outcome = _by_formulas(space, solution, met)
    else:
        outcome = _by_decisions(space, evidence) or _by_cases(space, evidence, seed)
    if space.last_n and evidence.no_proof and outcome.verdict != "refuted":
        against.append(f"There is no proof for every number of inputs: {evidence.no_proof}.")
    return replace(outcome, notes=(*outcome.notes, *against, *evidence.notes))


def _is_out_of_reach(space: Space, evidence: Evidence) -> bool:
    """Whether no case was tried, while there is no assumption that might leave none."""
    tried = any(known.tried for known in evidence.coverage.values())
    return not (tried or space.statement.assumptions)


def trusted_solution(evidence: Evidence) -> ParameterSets | None:
    """The formulas' solution, if the plain engine has tried all of it, and agrees."""
    if (solution := evidence.solution) is None or _against_formulas(evidence):
        return None
    tried = (
        shape in evidence.coverage and answers.keys() <= evidence.coverage[shape].answers.keys()
        for shape, answers in solution.answers.items()
    )
    return solution if all(tried) else None


def _against_formulas(evidence: Evidence) -> list[Shape]:
    """The shapes in which an exact case contradicts the formulas in a parameter."""
    if (solution := evidence.solution) is None:
        return []
    return [
        shape
        for shape, known in evidence.coverage.items()
        if (said := solution.answers[shape])
        if any(said.get(point, answer) is not answer for point, answer in known.answers.items())
        or (known.failed and not solution.fails)
        or (known.met and not (solution.holds or solution.fails))
    ]


def _disagreements(space: Space, evidence: Evidence) -> Iterator[str]:
    coverage = evidence.coverage.items()
    disputed = {
        "The exact formulas": _against_formulas(evidence),
        "A fast path" if space.is_finite else "z3": [
            s for s, known in coverage if known.contradicted
        ],
        "The certificate": [s for s, known in coverage if known.failed and evidence.proof],
    }
    swept = evidence.sweeps or ()
    disputed["A closed form"] = [s.shape._replace(m=min(s.disputed)) for s in swept if s.disputed]
    cause = "This is a fault in otsproof; please report it."
    if space.in_python:
        cause = "Does your learner ignore all that it declares to? If so, please report this."
    for source, shapes in disputed.items():
        if shapes:
            where = describe_shapes(space, shapes)
            yield f"{source} and the plain engine disagree for {where}. The engine counts. {cause}"


def _doubts(space: Space, evidence: Evidence) -> Iterator[str]:
    for doubt in dict.fromkeys(evidence.doubts.values()):
        shapes = [shape for shape, other in evidence.doubts.items() if other == doubt]
        yield f"For {describe_shapes(space, shapes)}, {doubt}."
    if evidence.best:
        where = describe_shapes(space, [evidence.best.shape])
        yield f"A counterexample was met for {where}, but it could not be recomputed in time."


def _scope(space: Space, shapes: list[Shape], *how: str) -> str:
    """The scope of a verdict on these shapes, when the others are known to have no case."""
    others = [shape for shape in space.all_shapes if shape not in set(shapes)]
    return "; ".join([describe(space, shapes), *how, *left_out(space, others)])


def _proved_scope(space: Space, evidence: Evidence, cases: list[Json]) -> str:
    """The scope of a proof. Shapes in which no case met the assumptions are listed apart."""
    proved = [
        Shape(case["problem"]["inputs"], case["problem"]["labels"], case["m"])
        for case in cases
        if "undefined" not in case
    ]
    met = [shape for shape, known in evidence.coverage.items() if known.met]
    if all(map(sizes.is_on_sizes, space.statement.assumptions)) or not space.holes:
        met = proved
    parts = [describe(space, [shape for shape in proved if shape in met] or proved)]
    if unmet := [shape for shape in proved if shape not in met]:
        parts.append(f"also {describe_shapes(space, unmet)}, where no case was met")
    others = [shape for shape in space.all_shapes if shape not in proved]
    return "; ".join([*parts, *left_out(space, others)])


def _with_formulas(outcome: SearchOutcome, solution: ParameterSets) -> SearchOutcome:
    sets = {"It fails": solution.fails, "No case meets the assumptions": solution.skipped}
    return replace(
        outcome,
        scope=f"{outcome.scope}; by exact formulas",
        holds_on=solution.holds or "no value",
        notes=tuple(f"{words} for {values}." for words, values in sets.items() if values),
    )


def _by_formulas(space: Space, solution: ParameterSets, met: int) -> SearchOutcome:
    if solution.fails:
        name = "refuted"
    elif solution.holds:
        name = "decided"
    else:
        name = "vacuous"
    shapes = solution.with_cases if name == "decided" else space.shapes
    outcome = _with_formulas(SearchOutcome(name, _scope(space, shapes), met), solution)
    if solution.fails:
        note = "It fails only at irrational values, which no problem file can hold."
        return replace(outcome, notes=(*outcome.notes, note))
    return outcome


def _by_sweeps(space: Space, sweeps: list[Sweep], proof: Json | None) -> SearchOutcome:
    """The verdict from sweeps, which may have stopped at a size that no closed form covers."""
    scans = {s.shape[:2]: s.scans for s in sweeps if s.holds}
    stops = {
        nr: min((w.stopped for w in some if w.stopped is not None), default=None)
        for nr, some in scans.items()
    }
    done = {nr: stop for nr, stop in stops.items() if stop != space.start}
    met, every = sum(s.met for s in sweeps), [scan for some in scans.values() for scan in some]
    by_span: dict[sizes.SizeRange | None, list[Shape]] = {}
    for shape in (shape for shape in space.all_shapes if shape[:2] in done):
        by_span.setdefault(_cases(scans[shape[:2]], done[shape[:2]]), []).append(shape)
    empty = by_span.pop(None, [])
    parts = [describe(space, shapes, span) for span, shapes in by_span.items()]
    tails = [shape for shape in space.all_shapes if space.is_tail(shape)]
    missed = [shape for shape in tails if shape in space.shapes and shape[:2] not in done]
    complete = not missed and set(done.values()) <= {None}
    for sweep in sweeps:
        if sweep.shape[:2] in done:
            parts += _where_assumed(space, sweep, done[sweep.shape[:2]])
    if any(scan.skips for scan in every if scan.cases):
        parts.append(f"no size counts at which {_NO_CASE}")
    for stop in dict.fromkeys(done[shape[:2]] for shape in empty):
        shapes = [shape for shape in empty if done[shape[:2]] == stop]
        span = space.start, None if stop is None else stop - 1
        where = describe_shapes(space, shapes, span) if parts else describe(space, shapes, span)
        parts.append(f"no case for {where}, as at each size {_NO_CASE}")
    if done and not proof:
        parts.append("by closed forms" if complete else "by computing every case")
    parts += left_out(
        space, [s for s in space.all_shapes if s._replace(m=tails[0].m) not in space.shapes]
    )
    if missed:
        unreached = [s for s in space.all_shapes if s._replace(m=tails[0].m) in missed]
        parts.append(f"not reached: {describe_shapes(space, unreached)}")
    if complete and not met:
        return SearchOutcome("vacuous", "; ".join(parts), met)
    if complete:
        name = "proved" if proof else "decided"
        return SearchOutcome(name, "; ".join(parts), met, certificate=proof)
    notes = _no_closed_form(scan.why for scan in every if scan.stopped is not None)
    if met:
        name = "tested"
    elif done:
        name = "vacuous"
    else:
        name = "unknown"
    return SearchOutcome(name, "; ".join(parts), met, notes=notes)


def _where_assumed(space: Space, sweep: Sweep, stopped: int | None) -> list[str]:
    """A remark, if the assumptions that a sweep did without were met at only some of its sizes."""
    span = _cases(sweep.assumed, stopped)
    if span == _cases(sweep.scans, stopped):
        return []
    shapes = [shape for shape in space.all_shapes if shape[:2] == sweep.shape[:2]]
    if span is None:
        return [f"no case was met for {describe_shapes(space, shapes)}"]
    return [f"cases were met only for {describe_shapes(space, shapes, span)}"]


def _cases(scans: list[sizes.SizeScan], stopped: int | None) -> sizes.SizeRange | None:
    """The first and last size that had a case, below the size at which a scan `stopped`."""
    spans = [scan.cases for scan in scans if scan.cases]
    if not spans:
        return None
    first, last = sizes.hull(spans)
    if stopped is None:
        return first, last
    if first >= stopped:
        return None
    return first, stopped - 1 if last is None else min(last, stopped - 1)


def _no_closed_form(reasons: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"Sizes were tried one by one: {why}." for why in dict.fromkeys(reasons))[:3]


def _decisions(evidence: Evidence) -> dict[Shape, str]:
    """The decision of each shape in which it has been cross-checked and stands."""
    return {
        shape: known.decision
        for shape, known in evidence.coverage.items()
        if known.decision and known.cross_checked and not known.contradicted
    }


def _how(space: Space) -> str:
    if not space.is_finite:
        return "by z3"
    return "by computing every class, up to symmetry" if space.holes else "by computing every case"


def _by_decisions(space: Space, evidence: Evidence) -> SearchOutcome | None:
    """The verdict if every shape is decided."""
    decisions, met = _decisions(evidence), evidence.met
    holding = [shape for shape, decision in decisions.items() if decision == "holds"]
    if len(decisions) < len(space.shapes):
        return None
    if not space.shapes:
        return SearchOutcome("vacuous", "; ".join(left_out(space, space.all_shapes)), 0)
    if not holding:
        plain = [shape for shape in space.all_shapes if space.why_no_case(shape)]
        parts = [describe(space, space.shapes), _how(space), *left_out(space, plain)]
        return SearchOutcome("vacuous", "; ".join(parts), 0)
    if (
        isinstance(space.statement.conclusion, PythonCondition)
        and space.statement.conclusion.samples
    ):
        return SearchOutcome("tested", _scope(space, holding, "with some learners"), met)
    notes = () if met else ("The only cases that z3 found have irrational weights.",)
    return SearchOutcome("decided", _scope(space, holding, _how(space)), met, notes=notes)


def _tried(space: Space, shapes: list[Shape], reached: int | None) -> sizes.SizeRange | None:
    """The sizes up to `reached` that may be cases, for the shapes that stand for all sizes."""
    cases = (space.default_case(s._replace(m=space.start)) for s in shapes if space.is_tail(s))
    spans = [sizes.possible_span(space.statement, case) for case in cases]
    if not spans:
        return None
    first, last = sizes.hull(spans)
    if reached is None:
        return first, last
    return min(first, reached), reached if last is None else min(last, reached)


def _too_much(space: Space) -> tuple[str, ...]:
    """A note on any part of the statement that is too much work by itself."""
    terms = [condition.term for condition in space.statement.in_text]
    part = costliest_part(terms, space.dense(space.shapes[0]))
    return (f"Even in the smallest case, {as_written(part)} is too much work.",) if part else ()


def _by_cases(space: Space, evidence: Evidence, seed: int) -> SearchOutcome:
    """The verdict if cases were only tried, with a scope that says which."""
    coverage, decisions = evidence.coverage, _decisions(evidence)
    touched = [s for s, known in coverage.items() if known.tried or known.met or s in decisions]
    touched = sorted({*touched, *evidence.doubts})
    if not touched:
        return SearchOutcome("unknown", "out of time before any case", 0, notes=_too_much(space))
    tested = [shape for shape in touched if coverage[shape].met] or touched
    swept = {shape[:2] for shape in tested if space.is_tail(shape)}
    below = [
        s for s in space.shapes if s[:2] in swept and not (s in touched or space.why_no_case(s))
    ]
    tested = sorted([*tested, *below])  # the problems of a tail are tried at these sizes too
    stops = {m: why for shape in touched for m, why in coverage[shape].stops.items()}
    notes, first = _no_closed_form(stops.values()), tested[0].m
    unjudged = bool(stops) and min(stops) <= first  # some problem, at each of these sizes
    if unjudged and not evidence.met:
        return SearchOutcome(
            "unknown", f"not reached: {describe(space, space.shapes)}", 0, notes=notes
        )
    parts = [
        describe(
            space, tested, _tried(space, tested, max(min(stops) - 1, first) if stops else None)
        )
    ]
    if stops:
        parts.append(
            f"growing sizes reached m = {min(stops) - 1} always, and {max(stops) - 1} at most"
        )
    parts.append(f"seed {seed}")
    if holding := [shape for shape, decision in decisions.items() if decision == "holds"]:
        parts.append(f"decided {_how(space)} for {describe_shapes(space, holding)}")
    covered = [
        enumeration.weight_covered(space.blocks(shape), coverage[shape].enumerated)
        for shape in tested
        if shape in coverage and shape not in (*decisions, *below)
    ]
    if min(covered, default=0) and not unjudged:
        extent = "classes of size" if space.is_finite else "of total weight"
        parts.append(f"all {extent} at most {min(covered)} enumerated")
    others = [shape for shape in space.all_shapes if shape not in set(tested)]
    empty = [s for s in others if decisions.get(s) == "vacuous" or space.why_no_case(s)]
    parts += left_out(space, empty)
    others = [shape for shape in others if shape not in set(empty)]
    if unmet := [shape for shape in others if shape in touched]:
        parts.append(f"no case was met for {describe_shapes(space, unmet)}")
    if missed := [shape for shape in others if shape not in touched]:
        parts.append(f"not reached: {describe_shapes(space, missed)}")
    name = "tested" if evidence.met else "vacuous"
    return SearchOutcome(name, "; ".join(parts), evidence.met, notes=notes)
