"""The course of a search: the steps that gather evidence, from the first round to the verdict."""

from collections.abc import Iterator
from dataclasses import replace

from otsproof import verifier
from otsproof.conjectures.scopes import cautions
from otsproof.conjectures.space import Space
from otsproof.formats.problem import model_of
from otsproof.formats.schema import Json
from otsproof.language.evaluation import Instance
from otsproof.model.errors import InputError, LimitError
from otsproof.model.numbers import fraction, show
from otsproof.proofs.statements import counterexample_certificate
from otsproof.search import parameter, rechecking, sweep, verdicts
from otsproof.search.evidence import Counterexample, Evidence, Witness
from otsproof.search.ladder import Ladder, Lost
from otsproof.search.runner import Deadline, Overdue, Runner, alarm
from otsproof.search.tasks import job, trouble, weight
from otsproof.search.verdicts import SearchOutcome

OVERTIME = 3
"""The seconds that recomputing a counterexample may take, however late it is found."""
MOST_RECOMPUTING = 20
_NOT_LINEAR = "a proof for every size allows no hole but a truth in which the claim is linear"
_ONLY_OFF_TRAINING_SET = (
    'Costs are taken off the training set, as test = "ots" is the default. This counterexample is '
    'none under test = "iid", which textbook bounds assume.'
)


def search(
    space: Space,
    runner: Runner,
    seconds: float,
    seed: int = 0,
    cases: int | None = None,
    certify: bool = False,
) -> SearchOutcome:
    ladder = Ladder(space, runner, seed, Deadline(seconds), cases)
    evidence, interrupted, lost = ladder.evidence, False, None
    try:
        if not (sweep.applies(space) and _sweep(ladder, certify)):
            ladder.survey(10**6 * (2 if cases else seconds / (5 if space.holes else 1)))
            _gather(ladder, certify)
    except KeyboardInterrupt:
        interrupted = True
    except Lost as error:
        lost = str(error)
        evidence.note(f"The search ended early, as {lost}.")
    if evidence.best:
        _recompute(ladder)
    if runner.inline_because:
        evidence.note(
            f"The work ran in this process, as it could run in no other ({runner.inline_because}). "
            "So a long call into a library may have overrun the time limit."
        )
    if runner.local_because:
        evidence.note(
            "The work ran on this machine, as your code could not be copied to the cluster "
            f"({runner.local_because})."
        )
    outcome = verdicts.verdict(space, evidence, seed)
    if lost and outcome.verdict != "refuted":
        covered = outcome.scope if outcome.cases else "no case"
        raise LimitError(f"{lost}. Covered until then, with no counterexample: {covered}")
    if certify:
        outcome = _with_certificate(space, outcome, evidence, ladder.deadline)
    notes = (*cautions(space, outcome.verdict == "refuted"), *outcome.notes)
    return replace(outcome, notes=notes, interrupted=interrupted)


def _gather(ladder: Ladder, certify: bool) -> None:
    """A first round; then formulas or a proof, where they apply; and else the whole ladder."""
    space, evidence = ladder.space, ladder.evidence
    ladder.climb(until_level=1)
    if parameter.applies(space):
        _solve_for_parameter(ladder)
    if space.tail is not None:
        evidence.no_proof = _NOT_LINEAR
    elif certify and evidence.best is None and not (space.users_code or space.irrational):
        _prove(ladder)
    if verdicts.trusted_solution(evidence):
        return
    # A proof counts only once some case is known to exist.
    while not ladder.finished() and not (evidence.proof and evidence.met):
        ladder.climb(until_level=ladder.level + 1)
    ladder.polish()


def _sweep(ladder: Ladder, certify: bool) -> bool:
    """Try each problem at every size. It is false if other truths than functions must be tried."""
    space, evidence = ladder.space, ladder.evidence
    evidence.sweeps = []
    sweeping = job(sweep.run, space, ladder.cases is None)
    ending = ladder.runner.run(sweeping, _most_of_the_time(ladder))
    if ending.error:
        raise ending.error
    evidence.sweeps += ending.results
    ladder.note_end(ending)
    if ending.results:
        evidence.best = ending.results[-1].counterexample
    holds = all(each.holds or not each.finished for each in ending.results)
    if evidence.best is None and not (holds and (evidence.met or not space.holes)):
        evidence.sweeps = None  # an assumption was done without, and may be needed, or never met
        return False
    if certify and evidence.best is None and not (space.users_code or space.irrational):
        stops = [way.why for s in ending.results for way in s.ways if way.stopped is not None]
        if stops:
            evidence.no_proof = f"it needs a closed form, but {stops[0]}"
        elif evidence.met:
            _prove(ladder)
        else:
            evidence.no_proof = "no case is known to meet the assumptions"
    return True


def _most_of_the_time(ladder: Ladder) -> Deadline:
    return Deadline(0.75 * ladder.deadline.left())


def _solve_for_parameter(ladder: Ladder) -> None:
    evidence = ladder.evidence
    solving = job(parameter.solve, ladder.space, evidence.best, isolated=True)
    ending = ladder.runner.run(solving, _most_of_the_time(ladder))
    if cause := trouble(ending, "the search for exact formulas"):
        evidence.note(f"The exact set of values is not known: {cause}.")
        return
    (solution,) = ending.results
    evidence.solution = solution
    ladder.cross_check({shape: tuple(said) for shape, said in solution.answers.items()})
    if verdicts.trusted_solution(evidence):
        evidence.best = solution.example


def _certificate(space: Space, deadline: Deadline) -> Iterator[Json | Counterexample | str]:
    """A certificate that the verifier accepts; or why there is none, and perhaps a case against."""
    from otsproof.proofs.conjectures import NoProof, conjecture_certificate
    from otsproof.proofs.sizes import all_sizes_certificate

    try:
        if space.tail is None:
            certificate = conjecture_certificate(space, space.shapes, deadline.check)
        else:
            certificate = all_sizes_certificate(space)
        verifier.verify(certificate)
        yield certificate
    except NoProof as error:
        yield str(error)
        if error.point and space.judge(space.at_point(error.shape, error.point)) is False:
            yield Counterexample(error.shape, error.point, "the prover")
    except (InputError, verifier.Rejected) as error:
        yield str(error)


def _prove(ladder: Ladder) -> None:
    if not ladder.space.statement.all_in_text:
        return
    ending = ladder.runner.run(
        job(_certificate, ladder.space, isolated=True), _most_of_the_time(ladder)
    )
    evidence, cause = ladder.evidence, trouble(ending, "the prover")
    for answer in [cause] if cause else ending.results:
        if isinstance(answer, str):
            evidence.no_proof = answer
        elif isinstance(answer, Counterexample):
            known = evidence.coverage.setdefault(answer.shape, ladder.measured(answer.shape))
            known.met, known.failed, evidence.best = known.met + 1, True, answer
        else:
            evidence.proof = answer


def _recompute(ladder: Ladder) -> None:
    """Make the best counterexample a witness."""
    space, evidence, best = ladder.space, ladder.evidence, ladder.evidence.best
    assert best is not None
    seconds = max(OVERTIME, ladder.deadline.left())
    recomputing = job(rechecking.recompute, space, best, 10**6 * min(seconds, MOST_RECOMPUTING))
    patience = 0 if space.users_code else MOST_RECOMPUTING  # our estimate may be too low
    ending = ladder.runner.run(recomputing, Deadline(seconds + patience))
    if ending.error:
        raise ending.error
    if ending.died:
        evidence.note(f"The process that recomputed the counterexample {ending.died}.")
    if not ending.results:
        return
    last = ending.results[-1]
    if last.only_off_training_set:
        evidence.note(_ONLY_OFF_TRAINING_SET)
    if last.reach:
        later = ", and by its dominant term at every larger size" if last.reach.for_ever else ""
        evidence.note(f"It fails only past the limit on sizes: first at m = {show(last.m)}{later}.")
    if last.problem is None:
        evidence.too_long = True
        evidence.note("Its exact counterexample has numbers that are too long for a problem file.")
        return
    smallest = None
    if evidence.sweeps is not None:
        smallest = (
            "by inputs, then labels, then m" if sweep.is_least(evidence.sweeps, last.m) else None
        )
    elif _covers_all_below(ladder, last.m):
        order = f"by {verdicts.ORDER}, among all of total weight at most {weight(best.point)}"
        if space.is_finite:
            order = "by inputs, then labels, then m, then the size of the class"
        smallest = order if space.holes else "by inputs, then labels, then m"
    case = space.at_point(best.shape, best.point)
    values = {name: fraction(value) for name, value in case.parameters.items()}
    model = model_of(last.problem).but(
        engine="auto" if last.engine == rechecking.FORMS else last.engine
    )
    instance = Instance(model, last.m, case.learners, values, last.known)
    past_limit = last.reach is not None
    evidence.witness = Witness(last.problem, instance, last.engine, best.rung, smallest, past_limit)


def _covers_all_below(ladder: Ladder, m: int) -> bool:
    """A tail is not enumerated by rising m, and may not have been tried at every size."""
    evidence = ladder.evidence
    assert evidence.best is not None
    shape = evidence.best.shape
    if shape.m != m or any(known.stops for s, known in evidence.coverage.items() if s < shape):
        return False
    return evidence.solution is None and not evidence.doubts and ladder.missing() == {}


def _verified(space: Space, instance: Instance) -> Json:
    """A counterexample's certificate: by seen sets only if the verifier's table is too large."""
    try:
        verifier.verify(certificate := counterexample_certificate(space, instance))
    except verifier.Unreadable:
        verifier.verify(certificate := counterexample_certificate(space, instance, by_sets=True))
    return certificate


def _with_certificate(
    space: Space, outcome: SearchOutcome, evidence: Evidence, deadline: Deadline
) -> SearchOutcome:
    """The outcome with its counterexample's certificate, or with why it has none."""
    if outcome.certificate:
        return outcome
    if space.irrational:
        why = f"the verifier knows only rational numbers, and {space.irrational} can give others"
    elif space.in_python:
        why = "the verifier runs no learner in Python"
    elif outcome.witness and outcome.witness.past_limit:
        why = "the counterexample is past the limit on sizes"
    elif outcome.witness:
        try:
            with alarm(Deadline(max(OVERTIME, deadline.left()))):
                return replace(outcome, certificate=_verified(space, outcome.witness.instance))
        except Overdue:
            why = "the verifier ran out of time; allow more seconds"
        except (InputError, verifier.Rejected) as error:
            why = str(error)
    elif not space.statement.all_in_text:
        why = "it needs a claim in text"
    elif evidence.proof and not evidence.met:
        why = "no case is known to meet the assumptions"
    else:
        why = evidence.no_proof or "it needs a rational counterexample, or a proof"
    return replace(outcome, notes=(*outcome.notes, f"No certificate: {why}."))
