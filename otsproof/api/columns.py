"""What a user asks to see at each size: learners' costs, and terms of the language."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from otsproof.api.job import needs_numbers
from otsproof.api.learners import resolve, resolve_all
from otsproof.conjectures.coincidences import tells_targets_apart
from otsproof.formats.problem import Problem, definitions_of, learners_of, model_of, parameters_of
from otsproof.language import analysis
from otsproof.language.evaluation import Instance
from otsproof.language.learners import terms_of
from otsproof.language.parsing import parse
from otsproof.language.registry import Type
from otsproof.language.terms import COST, Call, LearnerName, Term, calls, parts
from otsproof.model.errors import InputError, at, quoted
from otsproof.model.learners import Learner, spelling


@dataclass(frozen=True)
class BoundTerm:
    """A term in m, and the learners that it calls, by their names in it."""

    term: Term
    learners: dict[str, Learner]

    @property
    def tells_apart(self) -> bool:
        """Whether the value may change where two targets with parameters become equal."""
        return tells_targets_apart([self.term], self.learners.values())


def _cost_of(name: str, learner: Learner) -> BoundTerm:
    return BoundTerm(Call(COST, (LearnerName(name), Call("m"))), {name: learner})


def learners_in(columns: Mapping[str, BoundTerm]) -> dict[str, Learner]:
    return {name: each for column in columns.values() for name, each in column.learners.items()}


def _texts_of(of: object) -> list[str]:
    """The argument `of`, which is one term or several, as a list of texts."""
    texts = list(of) if isinstance(of, list | tuple) else [] if of is None else [of]
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f'of: {quoted(text)} is no term; give text, such as "2 * bayes(m)"')
    return list(map(str, texts))


def _read(problem: Problem, text: str, given: dict[str, Learner], within: str | None) -> BoundTerm:
    """Parse a term. It calls learners by name, and one given as `file.py:name` by `name`."""
    extra = {spelling(name.rpartition(":")[2]): learner for name, learner in given.items()}
    parameters = parameters_of(problem)
    with at("of"):
        learners, ranges = [*learners_of(problem), *extra], parameters.ranges if parameters else ()
        term = parse(text, Type.NUMBER, learners, ranges, within, definitions_of(problem))
        names = (part.name for part in parts(term) if isinstance(part, LearnerName))
        return BoundTerm(term, {name: extra.get(name) or resolve(problem, name) for name in names})


def columns_of(
    problem: Problem, learners: object, of: object, costs: bool = True, within: str | None = None
) -> tuple[dict[str, BoundTerm], dict[str, BoundTerm]]:
    """The learners' costs and the terms, each by its title. Terms displace the usual learners."""
    texts = _texts_of(of)
    given = {} if texts and learners is None else resolve_all(problem, learners)
    terms = {text: _read(problem, text, given, within) for text in texts}
    used = [*given.values(), *learners_in(terms).values()]
    wanted = [*(column.term for column in terms.values()), *terms_of(used)]
    is_matrix = isinstance(problem.to_dict().get("noise"), list) if wanted else False
    if is_matrix and any(Call("noise") in calls(term) for term in wanted):
        raise InputError("noise stands for a rate, but here it is a matrix")
    if cause := analysis.why_irrational(wanted, model_of(problem)):
        needs_numbers(problem, f"{cause}, which has no rational formula,")
    return {name: _cost_of(name, each) for name, each in given.items() if costs}, terms


def check(problem: Problem, columns: Iterable[BoundTerm], sizes: Iterable[int]) -> None:
    """Refuse a term that makes no sense at one of these sizes, before any work is done."""
    sizes = list(sizes)
    with at("of"):
        for column in columns:
            for size in sizes:
                case = Instance(model_of(problem), size, column.learners)
                analysis.check(column.term, case, below_zero=True)
