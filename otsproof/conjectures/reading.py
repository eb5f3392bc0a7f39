"""From the keys of a conjecture to its statement, and the problems that it speaks of."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from otsproof.conjectures.holes import KINDS, Hole
from otsproof.conjectures.statement import Condition, PythonCondition, Statement
from otsproof.formats.kinds import with_more
from otsproof.formats.problem import (
    Problem,
    definitions_of,
    learners_of,
    model_of,
    named_learner,
    parameters_of,
    problem_of,
)
from otsproof.formats.schema import CONJECTURE_KEYS, KEYS, Json, misplaced
from otsproof.language import registry
from otsproof.language.evaluation import MAX_SIZE, Instance
from otsproof.language.learners import terms_of
from otsproof.language.parsing import parse
from otsproof.language.terms import LearnerName, calls, parts
from otsproof.model.callables import Foreign, foreign
from otsproof.model.errors import InputError, LimitError, at, quoted, suggestion
from otsproof.model.learners import BUILT_IN, Learner, spelling
from otsproof.model.numbers import ends, fraction, whole

MAX_SHAPES = 1000
MAX_FUNCTIONS = 4096
MAX_ASSUMPTIONS = 50
DEFAULT_SIZES = range(4)
NOISES = ("noise", "test_noise")
MOST_GROWN = 32
"""Under inputs = "any", at most so many numbers of inputs are searched."""


@dataclass(frozen=True)
class ConjectureKeys:
    """What a conjecture's keys say."""

    statement: Statement
    keys: Json
    """The problem's keys, without the holes."""
    bases: dict[tuple[int, int], Problem]
    """For each n and r, the problem with its holes at their defaults."""
    sizes: Sequence[int]
    in_python: dict[str, Learner]
    """The learners that are code. A problem's keys cannot hold them."""
    open_ended: bool
    """Whether every larger size is meant too."""
    last_n: int | None
    """Under inputs = "any": the n that stands for itself and all larger ones."""


def read(given: Json) -> ConjectureKeys:
    for key in given:
        if key not in (*KEYS, *CONJECTURE_KEYS):
            known = suggestion(key, [*CONJECTURE_KEYS, *KEYS])
            raise InputError(f"unknown key {quoted(key)}; {known}")
    keys = {key: value for key, value in given.items() if key not in CONJECTURE_KEYS}
    in_python, holes = _take_python_learners(keys), _take_holes(keys)
    keys = with_more(keys, None, in_python)
    with at("m"):
        if (start := _open_start(given.get("m"))) is not None:
            sizes: Sequence[int] = range(start, max(start, len(DEFAULT_SIZES)) + 1)
        else:
            sizes = _counts(given["m"], 0) if "m" in given else DEFAULT_SIZES
    last_n = _take_open_inputs(keys, holes, len(sizes))
    bases = _bases(keys, holes, len(sizes), last_n)
    first = next(iter(bases.values()))
    for name, learner in in_python.items():
        if isinstance(learner, Foreign):
            in_python[name] = learner.suited_to(model_of(first))
    ranges = parameters.ranges if (parameters := parameters_of(first)) else {}
    if "parameters" in given:
        _check_parameter_names(ranges, holes)

    def condition(spec: object) -> Condition | PythonCondition:
        if isinstance(spec, PythonCondition):
            return spec
        if callable(spec):
            return _users_function(spec, keys.get("learners"))
        if not isinstance(spec, str):
            raise InputError('must be text, such as "bayes(m + 1) <= bayes(m)"')
        learners = [*learners_of(first), *in_python]
        term = parse(spec, registry.Type.TRUTH, learners, ranges, None, definitions_of(first))
        called = (part.name for part in parts(term) if isinstance(part, LearnerName))
        own = terms_of(named_learner(learners_of(first) | in_python, name) for name in called)
        for name in {c.name for each in (term, *own) for c in calls(each)}.intersection(NOISES):
            key = name if name in keys else "noise"
            if holes.get(key) == "any" or isinstance(keys.get(key), list):
                raise InputError(f"{name} stands for a rate, but here it is a matrix")
        return Condition(term)

    if "claim" not in given:
        slipped = any("claim" in table for table in given.values() if isinstance(table, dict))
        raise InputError(misplaced("claim") if slipped else "the key claim is missing")
    with at("claim"):
        conclusion = condition(given["claim"])
    with at("assume"):
        assumed = given.get("assume", [])
        assumed = assumed if isinstance(assumed, list) else [assumed]
        if len(assumed) > MAX_ASSUMPTIONS:
            raise LimitError(f"at most {MAX_ASSUMPTIONS} assumptions are allowed")
        assumptions = tuple(map(condition, assumed))
    statement = Statement((*holes.items(), *ranges.items()), assumptions, conclusion)
    if not statement.uses_m:
        sizes, start = sizes[:1], None
    return ConjectureKeys(statement, keys, bases, sizes, in_python, start is not None, last_n)


def _check_parameter_names(names: Iterable[str], holes: dict[str, Hole]) -> None:
    for name in names:
        if (entry := registry.names().get(name.lower())) and entry.reserved:
            raise InputError(f"parameters: the name {name} has a meaning in claims already")
        if name in holes:
            raise InputError(f"parameters: the name {name} is that of a hole already")


def _take_python_learners(keys: Json) -> dict[str, Learner]:
    if not isinstance(tables := keys.get("learners"), dict):
        return {}
    code = {k: v for k, v in tables.items() if callable(v) or isinstance(v, Foreign)}
    keys["learners"] = {k: v for k, v in tables.items() if k not in code} or None
    reserved = [name for name, entries in registry.functions().items() if entries[0].reserved]
    taken = [*BUILT_IN, *reserved, *map(spelling, tables)]
    if twice := [name for name in code if taken.count(spelling(name)) > 1]:
        raise InputError(f"learners: the name {quoted(twice[0])} is taken")
    return {name: foreign(learner, name) for name, learner in code.items()}


def _take_holes(keys: Json) -> dict[str, Hole]:
    holes: dict[str, Hole] = {}
    for key, word in KINDS:
        value = keys.get(key)
        if isinstance(value, str) and spelling(value) == word:
            holes[key] = spelling(keys.pop(key))
        elif key in NOISES and _is_range(value):
            with at(key):
                low, high = holes[key] = ends(keys.pop(key))
                if low < 0 or high > 1:
                    raise InputError("a rate must lie between 0 and 1")
    if isinstance(prior := keys.get("prior"), str) and spelling(prior) == "any-distribution":
        raise InputError('prior: only truth can be "any-distribution"; try "any-stochastic"')
    for key in holes.keys() & NOISES:
        span, alone = holes[key], len(holes) == 1 and "parameters" not in keys
        if alone and isinstance(span, tuple) and span[0] < span[1]:  # so it can be solved for
            keys |= {key: key, "parameters": {key: "{}..{}".format(*span)}}
            return {}
        keys[key] = "1/2"  # so that what is wrong with any noise is found on reading
    return holes


def _take_open_inputs(keys: Json, holes: dict[str, Hole], sizes: int) -> int | None:
    """Turn inputs = "any" into a range. Its end, which is returned, is past what is searched."""
    with at("inputs"):
        if (start := _open_start(keys.get("inputs"), "number of inputs")) is None:
            return None
    with at("labels"):
        labels = keys.get("labels")
        counts = _counts(labels, 1) if _is_range(labels) else [labels]
    r = len(Problem(inputs=1, labels=counts[-1]).labels)
    lists_functions = "hypotheses" in keys or holes.keys() & {"prior", "truth", "hypotheses"}
    first = last = max(1, start)
    most = min(MOST_GROWN, MAX_SHAPES // (len(counts) * sizes) - 1)
    while last - first < most and not (lists_functions and r**last > MAX_FUNCTIONS):
        last += 1
    keys["inputs"] = f"{first}..{last}"
    return last


def _bases(
    keys: Json, holes: dict[str, Hole], sizes: int, last_n: int | None
) -> dict[tuple[int, int], Problem]:
    options: dict[str, Sequence[object]] = {}
    for key in ("inputs", "labels"):
        with at(key):
            value = keys.get(key)
            if isinstance(value, str) and re.fullmatch(r"\s*\d+\s*[-–:]\s*\d+\s*", value):
                raise InputError('write a range with two dots, as in "2..4"')
            options[key] = _counts(value, 1) if _is_range(value) else [value]
    if len(options["inputs"]) * len(options["labels"]) * sizes > MAX_SHAPES:
        raise LimitError(f"inputs, labels and m may span at most {MAX_SHAPES} shapes together")
    bases = {}
    for inputs, labels in product(*options.values()):
        shape = {"inputs": inputs, "labels": labels}
        is_searched = last_n is None or inputs != last_n
        if holes.keys() & {"hypotheses", "test"}:
            bare = Problem(**{key: keys[key] for key in keys.keys() & {"data"}} | shape)
        if "hypotheses" in holes:
            if is_searched and len(bare.labels) ** len(bare.inputs) > MAX_FUNCTIONS:
                raise LimitError(f'"any" class may be drawn from at most {MAX_FUNCTIONS} functions')
            shape["hypotheses"] = "uniform"
        if "test" in holes:  # any input may be tested, so this refuses one that has no labels
            shape["test"] = [1] * len(bare.inputs)
        problem = Problem(**keys | shape)
        n, r = len(problem.inputs), len(problem.labels)
        over_targets = {holes.get("prior"), holes.get("truth")}
        words = model_of(problem).the_class('"in-class"') if "in-class" in over_targets else ()
        if is_searched and len(words) > MAX_FUNCTIONS:
            raise LimitError(f'"in-class" may range over at most {MAX_FUNCTIONS} words')
        if is_searched and over_targets & {"any", "any-stochastic"} and r**n > MAX_FUNCTIONS:
            raise LimitError(
                f'"any" prior may range over at most {MAX_FUNCTIONS} functions, '
                f"but {n} inputs and {r} labels have more"
            )
        bases[n, r] = problem.replace(test_labels=[1] * r) if "test_labels" in holes else problem
    return bases


def _users_function(function: Callable[..., object], learners: Json | None) -> PythonCondition:
    """The condition given by a user's function of a problem, or of a problem and m."""
    name = getattr(function, "__name__", "function")
    signature = inspect.signature(function).parameters.values()
    takes_m = sum(p.default is p.empty for p in signature) > 1

    def judge(instance: Instance) -> bool | None:
        problem = problem_in(instance, learners)
        try:
            answer = function(problem, instance.m) if takes_m else function(problem)
        except Exception as error:
            raise InputError(
                f"{name} raised {type(error).__name__}: {error}\n  on {problem!r}, m = "
                f"{instance.m}\n  (return None to skip a case, such as one with an undefined cost)"
            ) from error
        if answer not in (True, False, None):
            raise InputError(f"{name} returned {quoted(answer)}, not True, False or None")
        return None if answer is None else bool(answer)

    text = f"{name}(problem, m)" if takes_m else f"{name}(problem)"
    return PythonCondition(text, judge, takes_m, foreign=True)


def problem_in(instance: Instance, learners: Json | None) -> Problem:
    """A case as a problem, with these learners, and with a number in place of each parameter."""
    point = {name: fraction(value) for name, value in instance.parameters.items()}
    return problem_of(instance.model, learners, point)


def _is_range(value: object) -> bool:
    return isinstance(value, str) and (".." in value or "…" in value)


def _open_start(value: object, what: str = "size") -> int | None:
    """The first value of "any", or of a range without an end."""
    if not isinstance(value, str):
        return None
    if spelling(value) == "any":
        return 0
    if re.search(r"(?i)[>≥∞]|all|every|inf|oo", value):
        raise InputError(f'for every {what} write "any", and for every {what} from 1 write "1.."')
    if not (match := re.fullmatch(r"([^.…]+)(?:\.\.\.?|…)\s*", value)):
        return None
    if (start := whole(match[1])) > MAX_SIZE:
        raise LimitError(f"a {what} may be at most {MAX_SIZE}")
    return start


def _counts(value: object, least: int) -> Sequence[int]:
    if isinstance(value, list) and value:
        return sorted({whole(item, least) for item in value})
    low, high = (whole(end, least) for end in ends(value))
    if high - low >= MAX_SHAPES:
        raise LimitError(f"a range may hold at most {MAX_SHAPES} values")
    return range(low, high + 1)
