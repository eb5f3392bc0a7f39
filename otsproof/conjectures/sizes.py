"""Whether a statement holds of one problem at every size: by closed forms, or else one by one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from otsproof.conjectures.statement import Condition, PythonCondition, Statement
from otsproof.engine.forms.powers import NoForm
from otsproof.engine.forms.stretches import Form, Stretch, Walk
from otsproof.language import analysis
from otsproof.language.evaluation import MAX_SIZE, Instance, evaluate
from otsproof.language.forms import fixed_work
from otsproof.language.operators import size_of
from otsproof.language.registry import is_static
from otsproof.language.terms import Call, Term
from otsproof.model.arithmetic import Undefined
from otsproof.model.errors import InputError
from otsproof.model.reals import Unsettled

# The estimated microseconds that one problem gets, unless it is given more.
FOR_FORMS = 500_000
FOR_SINGLE_SIZES = 30_000

SizeRange = tuple[int, int | None]
"""A first size, and a last one if there is one."""


@dataclass(frozen=True)
class SizeScan:
    """What was found by going through the sizes of one problem in rising order."""

    cases: SizeRange | None = None
    """The first size that is a case, and the last if there is one."""
    skips: bool = False
    """Whether some size is no case."""
    failing: int | None = None
    """The first size at which the conclusion fails."""
    by_forms: bool = False
    """Whether closed forms showed the failure."""
    for_ever: bool = False
    """Whether the conclusion fails at every larger size too."""
    stopped: int | None = None
    """The first size that was not judged, if the scan ended early."""
    why: str = ""
    """Why no closed form went further."""
    work: float = 0

    @property
    def answer(self) -> bool | None:
        """Whether the conclusion held at all sizes that were judged; None if none was a case."""
        return None if self.cases is None else self.failing is None

    def after(self, stretch: Stretch, said: bool | None) -> "SizeScan":
        if said is None:
            return replace(self, skips=True)
        first, last = self.cases or (stretch.first, stretch.first)
        last = None if None in (last, stretch.end) else max(last or 0, stretch.last)
        found = replace(self, cases=(first, last))
        if said:
            return found
        for_ever = stretch.end is None and stretch.period == 1
        return replace(found, failing=stretch.first, for_ever=for_ever)


def scan(
    statement: Statement,
    instance: Instance,
    forms: float = FOR_FORMS,
    size_work: float = FOR_SINGLE_SIZES,
    is_late: Callable[[], bool] = lambda: False,
    watch: Callable[[Stretch, bool | None], None] | None = None,
) -> SizeScan:
    """Judge every size from the instance's m on, until one fails or the work is spent.

    Closed forms get the work `forms`, and sizes that must be judged singly get `size_work`.

    `watch` is told of each answer that closed forms give.
    """
    left = {"forms": forms, "sizes": size_work}

    def spend(account: str, work: float) -> None:
        if work > left[account] or is_late():
            raise NoForm("closed forms would take too long")
        left[account] -= work

    fixed = 50 + sum(fixed_work(each.term, instance) for each in statement.in_text)
    walk, found, endless = Walk(partial(spend, "forms")), SizeScan(), False
    for stretch, said in walk.stretches(instance.m, partial(_judge, statement, instance, fixed)):
        if isinstance(said, NoForm):
            found = found if endless else replace(found, why=str(said))
            case, endless = replace(instance, m=stretch.first), endless or stretch.end is None
            try:
                if (work := work_at(statement, case)) is None:
                    raise said
                spend("sizes", work)
                said = statement.judge(case)
            except (NoForm, Unsettled) as error:
                unsettled = f"; and at m = {case.m}, {error}" if type(error) is Unsettled else ""
                found = replace(found, stopped=case.m, why=found.why + unsettled)
                break
            stretch.shorten()
        else:
            if watch is not None:
                watch(stretch, said)
            found = replace(found, by_forms=said is False)
        if (found := found.after(stretch, said)).failing is not None:
            break
    return replace(found, work=500 + forms + size_work - sum(left.values()))


def is_on_sizes(condition: Condition | PythonCondition) -> bool:
    """Whether n, r and m alone settle a condition."""
    return isinstance(condition, Condition) and is_static(condition.term)


def _judge(statement: Statement, instance: Instance, work: int, m: Form) -> bool | None:
    """Judge a stretch of sizes. Conditions on n, r and m come first, as they need no formula."""
    if not _is_possible(statement, instance, m):
        return None
    for condition in statement.conditions:
        if not isinstance(condition, Condition):
            raise NoForm(f"{condition.text} is a function in Python")
    m.stretch.walk.spend(work)
    try:
        return statement.judge(instance.along(m))
    except Unsettled as error:
        raise NoForm(str(error)) from None


def possible_span(statement: Statement, instance: Instance) -> SizeRange:
    """The first and last m, from the instance's on, that n, r and m alone allow.

    If they allow none, both are the instance's m.
    """
    allowed: list[int] = []
    for stretch, possible in Walk().stretches(
        instance.m, partial(_is_possible, statement, instance)
    ):
        if possible is not False:
            if stretch.end is None:
                return min([stretch.first, *allowed]), None
            allowed += [stretch.first, stretch.last]
    return min(allowed, default=instance.m), max(allowed, default=instance.m)


def hull(spans: Sequence[SizeRange]) -> SizeRange:
    """The least span that holds all of these."""
    lasts = [last for _, last in spans if last is not None]
    return min(first for first, _ in spans), max(lasts) if len(lasts) == len(spans) else None


def _is_possible(statement: Statement, instance: Instance, m: Form) -> bool:
    case = instance.along(m)
    try:
        if not all(each.holds(case) for each in statement.assumptions if is_on_sizes(each)):
            return False
    except Undefined:
        return False
    return all(any(_has_sizes(atom, case) for atom in group) for group in statement.needed_atoms)


def _has_sizes(term: Term, case: Instance) -> bool:
    """Whether each size is defined that the term always needs, and that n, r and m settle."""
    try:
        for part in analysis.always_needed(term):
            for size in filter(
                is_static, analysis.sizes_of(part) if isinstance(part, Call) else ()
            ):
                size_of(evaluate(size, case), case.model)
    except Undefined:
        return False
    return True


def work_at(statement: Statement, case: Instance) -> int | None:
    """The work of judging one size directly; None if a size or a power is too large."""
    if case.m > MAX_SIZE:
        return None
    try:
        for condition in statement.in_text:
            analysis.check(condition.term, case, below_zero=True)
    except InputError:
        return None
    return 100 + sum(condition.work(case) for condition in statement.conditions)
