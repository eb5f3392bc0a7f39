"""A claim's terms, definitions and defined learners, as the text that the verifier reads."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.conjectures.statement import Condition
from otsproof.formats.schema import Json
from otsproof.language import printing
from otsproof.language.evaluation import Instance
from otsproof.language.learners import Defined
from otsproof.language.parsing import parse_definitions
from otsproof.language.terms import (
    Call,
    Number,
    Parameter,
    Term,
    Use,
    calls,
    parts,
    rational,
    with_leaves,
)
from otsproof.model.errors import InputError
from otsproof.model.learners import CrossValidation, Learner
from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction
from otsproof.verifier.terms import VOCABULARY

LONGEST_LITERAL = 4300
"""The most digits that Python's parser, and so the verifier's, takes."""
_BY_THE_PRELUDE = {"bayes_risk", "best_in_class"}


def middle_of(space: Space, shape: Shape) -> Instance:
    """The case of this shape in which each hole has even weights."""
    return space.at_point(shape, tuple((1,) * block.length for block in space.blocks(shape)))


def learners_called(learners: Iterable[Learner]) -> list[Learner]:
    """These learners, and those that a term of theirs calls by name, directly or not."""
    found = {learner.name: learner for learner in learners}
    waiting = list(found.values())
    for learner in waiting:
        for defined in _defined_in(learner):
            called = {other.name: other for _, other in defined.learners if other.name not in found}
            found |= called
            waiting += called.values()
    return list(found.values())


def _defined_in(learner: Learner) -> Iterator[Defined]:
    if isinstance(learner, Defined):
        yield learner
    elif isinstance(learner, CrossValidation):
        for other in learner.among:
            yield from _defined_in(other)


def _query_of(instance: Instance) -> list[Defined]:
    return [instance.model.query] if isinstance(instance.model.query, Defined) else []


def learners_in(space: Space, instance: Instance) -> list[Learner]:
    """The learners that the conditions or the query need."""
    asked = [other for query in _query_of(instance) for _, other in query.learners]
    return learners_called([*map(instance.learner, space.statement.learners), *asked])


def terms_in(space: Space, instance: Instance) -> list[Term]:
    """The conditions, the query, and the terms of the learners that they need."""
    used = [*learners_in(space, instance), *_query_of(instance)]
    of_learners = [defined.term for learner in used for defined in _defined_in(learner)]
    return [*(condition.term for condition in space.statement.in_text), *of_learners]


def in_whole_numbers(term: Term, parameters: Mapping[str, Num]) -> Term:
    """The term with a fraction in the place of each decimal, and of each parameter given."""

    def changed(leaf: Term) -> Term:
        if leaf == Parameter("noise") and "noise" not in parameters:  # its range is left open
            return Call("noise")
        is_open = isinstance(leaf, Parameter) and leaf.name not in parameters
        if is_open or not isinstance(leaf, Number | Parameter):
            return leaf
        value = leaf.value if isinstance(leaf, Number) else fraction(parameters[leaf.name])
        if max(abs(value.numerator), value.denominator) >= 10**LONGEST_LITERAL:
            raise InputError(f"a number in the claim has more than {LONGEST_LITERAL} digits")
        return rational(value)

    return with_leaves(term, changed)


def text_of(term: Term, parameters: Mapping[str, Num]) -> str:
    names = {call.name for call in calls(term) if not call.name.startswith("(")}
    if lacking := sorted(names - VOCABULARY - _BY_THE_PRELUDE):
        raise InputError(f"the verifier has no version of {' or '.join(lacking)}")
    return _in_ascii(printing.text(in_whole_numbers(term, parameters)))


def _in_ascii(text: str) -> str:
    """Only a name in quotes may hold other characters, and there they can be escaped."""
    for name in re.findall(r"""'[^']*'|"[^"]*"|(\w+)""", text):
        if not name.isascii():
            raise InputError(f"the verifier reads only ASCII names, so rename {name}")
    return text.encode("ascii", "backslashreplace").decode()


def conditions_of(space: Space, parameters: Mapping[str, Num]) -> Json:
    """The claim and the assumptions, with the definitions that they or their learners use."""
    texts = []
    for condition in space.statement.conditions:
        if not isinstance(condition, Condition):
            raise InputError("a certificate needs a claim in text, and this one is a function")
        texts.append(text_of(condition.term, parameters))
    lets = _definitions(space, parameters)
    return {"condition": texts[-1], "assume": texts[:-1]} | ({"let": lets} if lets else {})


def _definitions(space: Space, parameters: Mapping[str, Num]) -> list[str]:
    instance = space.default_case(space.all_shapes[0])
    nodes = (part for term in terms_in(space, instance) for part in parts(term))
    used = {node.name for node in nodes if isinstance(node, Use) and node.definition}
    if not used:
        return []
    names = [*(space.parameters.ranges if space.parameters else ()), *parameters]
    return [
        _in_ascii(replace(each, term=in_whole_numbers(each.term, parameters)).text)
        for each in parse_definitions(instance.model.definitions, instance.learners, names).values()
        if each.term and each.name in used
    ]
