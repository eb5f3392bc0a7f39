"""A conjecture: a problem with holes, assumptions, and a claim."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from otsproof.conjectures.space import Space
from otsproof.formats.files import FilePath
from otsproof.formats.kinds import with_more
from otsproof.formats.priors import is_hole
from otsproof.formats.problem import Problem
from otsproof.formats.schema import Json
from otsproof.formats.validation import read_keys, tidy
from otsproof.model.errors import InputError, at
from otsproof.model.losses import ON_NUMBERS


class Conjecture:
    """A problem with holes and a claim, made from the keys of a conjecture file.

    The claim, and each assumption, may also be a function of a problem, or of a problem and m.
    An entry of `learners` may also be a learner in Python.

    >>> Conjecture(inputs="2..3", prior="any", m="0..1", claim="bayes(m + 1) <= bayes(m)")
    <Conjecture: bayes(m + 1) <= bayes(m)>
    """

    def __init__(self, /, **keys: Any) -> None:
        keys = tidy({key: value for key, value in keys.items() if value is not None})
        self._space = Space(_with_rows(keys) if "data" in keys else keys)
        if self._space.parameters:
            self._space.parameters.check_ranges()

    @classmethod
    def load(
        cls,
        path: FilePath,
        learners: Mapping[str, Any] | None = None,
        *,
        let: str | list[str] | None = None,
    ) -> Conjecture:
        """Read a conjecture file, which may also use these learners in Python and definitions."""
        with at(path):
            keys = with_more(read_keys(path), let, ())
            if learners and isinstance(keys.setdefault("learners", {}), dict):
                keys["learners"] |= learners
            conjecture = cls(**keys)
        if conjecture._space.parameters:
            conjecture._space.parameters.file = str(path)
        return conjecture

    def __repr__(self) -> str:
        return f"<Conjecture: {self._space.statement.conclusion.text}>"


def _with_rows(keys: Json) -> Json:
    """The keys with the table's rows in place of its file, so that it is read only once."""
    own: Json = {key: keys[key] for key in ("data", "inputs", "labels", "truth") if key in keys}
    if "loss" in keys:  # it may be a hole, and only says here whether the labels are classes
        own["loss"] = keys["loss"] if keys["loss"] in ON_NUMBERS else "zero-one"
    data = Problem(**own).to_dict()["data"]
    if data.get("regression"):
        keys = {"loss": "quadratic"} | keys
    if data.keys() & {"merge", "count"}:
        for key in ("prior", "hypotheses"):
            if is_hole(keys.get(key)):
                raise InputError(
                    f"{key}: a table that is a distribution is the prior's one target, "
                    "so this cannot be a hole"
                )
    return keys | {"data": data}


def space_of(conjecture: Conjecture) -> Space:
    return conjecture._space
