"""Rung 4: z3. Its jobs are isolated, since it may ignore its time limit."""

from collections.abc import Iterator

from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.formats.problem import model_of
from otsproof.language.evaluation import Instance
from otsproof.language.experiments import variables_in
from otsproof.language.numerals import long_numerals
from otsproof.language.registry import ENTRIES
from otsproof.language.terms import Call, LearnerName, Parameter, calls, parts
from otsproof.model.learners import is_bayes
from otsproof.model.numbers import is_formula
from otsproof.model.priors import Dirichlet
from otsproof.search.runner import Deadline, Job
from otsproof.search.tasks import Finding, Task, job

STEPS_PER_MILLISECOND = 2000


def applies(space: Space, shape: Shape) -> bool:
    """Whether a shape's cases are rational functions, piecewise, of what fills the holes."""
    return not space.irrational and can_express(space, shape)


def can_express(space: Space, shape: Shape) -> bool:
    """Conditions must be text, at one size. The sampling's support may hang on no parameter."""
    model = model_of(space.bases[shape[:2]])
    return (
        space.statement.all_in_text
        and not space.is_tail(shape)
        and (not space.any_class or _class_by_class(space, shape))
        and not model.loss.is_log
        and all(_has_bounds(call) for c in space.statement.in_text for call in calls(c.term))
        and not any(is_formula(chance) for chance in model.sampling)
        and not (space.parameters and Dirichlet in (type(model.prior), type(model.truth)))
        and not _is_continuous(space, space.default_case(shape))
    )


def _is_continuous(space: Space, case: Instance) -> bool:
    """Whether a variable may depend on a target or a choice that is drawn from a Dirichlet law."""
    names, learners = space.statement.names, map(case.learner, space.statement.learners)
    draws = any(learner.reads_prior and not is_bayes(learner) for learner in learners)
    of_choice = draws and isinstance(case.model.prior, Dirichlet) and names & {"risk", "train"}
    return bool(of_choice) or (isinstance(case.model.nature, Dirichlet) and "risk" in names)


def _class_by_class(space: Space, shape: Shape) -> bool:
    """z3 is asked of each class in turn, if they are few and another hole is left to it."""
    return not space.is_finite and space.few_classes(shape) is not None


def _has_bounds(call: Call) -> bool:
    """z3 has roots. Another irrational number it can only be told to lie between two rationals."""
    entry = ENTRIES[call.name]
    varies = any(isinstance(part, LearnerName | Parameter) for part in parts(call))
    root = call.name == "sqrt" and not variables_in(call)  # an outcome may have chance 0
    return entry.rational or root or (entry.domain is not None and not varies)


def run(space: Space, task: Task, deadline: Deadline) -> Iterator[Finding]:
    """A finding for each shape that is finished in time, in order."""
    from otsproof.search.z3_queries import decide

    # Counted steps give the same answer on every machine; milliseconds share the time better.
    counted = task.rung == "solver by steps"
    limit = {"rlimit": task.budget * STEPS_PER_MILLISECOND} if counted else {"timeout": task.budget}
    for shape in task.shapes:
        with long_numerals():
            finding = decide(space, shape, limit, deadline)
        yield finding
        if finding.counterexample is not None:
            return


def job_of(space: Space, task: Task) -> Job[Finding]:
    counted = task.rung == "solver by steps"
    patience = task.budget / 1000 * (20 * len(task.shapes) if counted else 6)
    return job(run, space, task, isolated=True, seconds=1.5 + patience, fresh=counted)
