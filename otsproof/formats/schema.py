"""The JSON Schema of a problem file, and the check of a file's shape against it."""

import os
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match

from otsproof.formats.families import FAMILIES
from otsproof.formats.kinds import KINDS
from otsproof.formats.shapes import FAMILY, NUMBER, WORD, WORDS, either, list_of, table_of, tagged
from otsproof.formats.shapes import Json as Json
from otsproof.model.designs import SIZES
from otsproof.model.errors import InputError, LimitError, quoted, suggestion
from otsproof.model.learners import spelling
from otsproof.model.losses import NAMES
from otsproof.model.numbers import Numeral, as_text, is_numeral, unboxed

MAX_NESTING = 8


def _prior(description: str) -> Json:
    entry = table_of({"weight": NUMBER, "target": WORD}, ["target"])
    table = {"if": {"required": ["family"]}, "then": FAMILY, "else": {"minProperties": 1}}
    label = {"type": ["string", "number"]}
    word_or_entries = {"if": list_of(label), "else": list_of(entry)}
    return either(description, string={}, integer={}, array=word_or_entries, object=table)


def _space(description: str, **more: Json) -> Json:
    return either(description, number={}, string={}, array=list_of(), **more)


_COLUMN: Json = {"type": ["string", "integer"]}
_DATA = table_of(
    {
        "file": {"type": "string"},
        "columns": list_of(_COLUMN),
        "rows": list_of(list_of()),
        "label": _COLUMN,
        "features": either("Columns", string={}, integer={}, array=list_of(_COLUMN)),
        "text": either("Columns to read as text", string={}, integer={}, array=list_of(_COLUMN)),
        "merge": {"type": "boolean"},
        "count": _COLUMN,
        "delimiter": {"type": "string"},
        "decimal": {"enum": [".", ","]},
        "header": {"type": ["integer", "boolean"]},
    }
)
KEYS: Json = {
    "inputs": _space(
        "A count, names, numbers, points, or {bits = k}",
        object=table_of({"bits": NUMBER}, ["bits"]),
    ),
    "data": _DATA | {"description": "A table, in place of inputs, labels and the target"},
    "labels": _space("A count, names or numbers (default 2)"),
    "guesses": _space("What a learner may answer (default: the labels)"),
    "sampling": either(
        "How training inputs are drawn", string={"enum": ["uniform"]}, array=list_of(NUMBER)
    ),
    "test": either(
        "How the test point is drawn (default ots)",
        string={"enum": ["ots", "iid"]},
        array=list_of(NUMBER),
    ),
    "noise": either(
        "A rate, noise[clean][seen], or one such matrix for each input",
        number={},
        string={},
        array=list_of(list_of()),
    ),
    "loss": either(
        "A name, or loss[guess][truth]",
        string={"enum": list(NAMES)},
        array=list_of(list_of(NUMBER)),
    ),
    "size": {"description": "What a size counts (default draws)", "enum": list(SIZES)},
    "ties": WORD | {"description": "split (default), first, last, or a word to prefer"},
    "hypotheses": WORDS | {"description": "The class: words of labels, or a family"},
    "prior": _prior("What the learners believe (default: uniform, on the class if there is one)"),
    "truth": _prior("What nature draws from (default: the prior)"),
    "learners": {"description": "Learners of your own, by name", "type": "object"},
    "parameters": {
        "description": 'Symbols and their ranges, such as e = "0..1/2"',
        "type": "object",
        "additionalProperties": {"type": "string"},
    },
}
CONJECTURE_KEYS = ("claim", "assume", "m")
NEEDS_A_RANGE = 'needs a range, such as "0..1/2"; write a constant where it is used'
_KEYWORDS = {"sampling", "test", "loss", "size", "family", "kind"}
_TYPES = {"array": "a list", "object": "a table", "string": "text", "boolean": "true or false"}


def schema() -> Json:
    """With the kinds of learner and the families that the registries hold now."""
    learner = tagged("kind", {name: kind.keys for name, kind in KINDS.items()})
    family = tagged("family", {name: family.keys for name, family in FAMILIES.items()})
    keys = KEYS | {"learners": KEYS["learners"] | {"additionalProperties": learner}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "otsproof problem",
        **table_of(keys),
        "if": {"required": ["data"]},
        "else": {"required": ["inputs"]},
        "$defs": {"family": family},
    }


def _is_keyword(name: str) -> bool:
    """Whether text under this key is one of a few fixed words."""
    tables = [kind.keys for kind in KINDS.values()] + [each.keys for each in FAMILIES.values()]
    return name in _KEYWORDS or any(name in keys and "enum" in keys[name].shape for keys in tables)


def tidy(table: Mapping[Any, object]) -> Json:
    """A copy of a problem's keys in which the case and spacing of keywords no longer matter."""
    tidied: Json = {}
    for key, value in table.items():
        name = spelling(as_text(key))
        if name in tidied:
            raise InputError(f"{name}: this key is given twice")
        if name == "learners" and isinstance(value, Mapping):
            value = {as_text(k): _copy(v, 2, keywords=True) for k, v in value.items()}
        elif isinstance(value, str) and _is_keyword(name):
            value = spelling(value)
        else:
            value = _copy(
                value, 1, keywords=name != "parameters" and not _is_word_table(name, value)
            )
        tidied[name] = value
    return tidied


def _is_word_table(key: str, value: object) -> bool:
    if key not in ("prior", "truth") or not isinstance(value, Mapping):
        return False
    return len(value) > len(KEYS) or "family" not in (spelling(as_text(k)) for k in value)


def _copy(value: object, depth: int, keywords: bool) -> Any:
    _check_nesting(value, depth)
    value = unboxed(value)
    if isinstance(value, Mapping):
        return tidy(value) if keywords else dict(value)
    if isinstance(value, list | tuple | range):
        return [_copy(item, depth + 1, keywords) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _check_nesting(value: object, depth: int) -> None:
    if isinstance(value, Mapping | list | tuple):
        if depth > MAX_NESTING:
            raise LimitError(f"lists and tables may nest at most {MAX_NESTING} deep")
        for item in islice(value.values() if isinstance(value, Mapping) else value, 100):
            _check_nesting(item, depth + 1)


def _sample(value: Any) -> Any:
    """The keys for the validator: numbers as JSON has them, and a huge word table cut short."""
    if isinstance(value, dict):
        return {as_text(key): _sample(item) for key, item in islice(value.items(), 1000)}
    if isinstance(value, list):
        return [_sample(item) for item in value]
    if isinstance(value, Numeral):
        return 0.5
    long = type(value) in (int, Fraction) and abs(value.numerator) + value.denominator > 2**64
    return 0 if long else value


def check_shape(keys: Json) -> None:
    """Raise an error that names the key, if `keys` do not fit the schema."""
    errors = list(Draft202012Validator(schema()).iter_errors(_sample(keys)))
    unknown = [error for error in errors if error.validator == "additionalProperties"]
    if error := best_match(unknown or errors):
        path = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in error.absolute_path)
        raise InputError(f"{path[1:]}: {_explain(error)}" if path else _explain(error))


def misplaced(key: object) -> str | None:
    """Why a top-level key is found inside a table, if `key` is one."""
    if spelling(as_text(key)) not in (*KEYS, *CONJECTURE_KEYS):
        return None
    return f"the key {key} stands below a [table] line, so it belongs to that table; move it up"


_FOR_ONE_TARGET = {
    "noise": "to give one target noise of its own, write its labels as distributions",
    "labels": "a target's own labels go under the key target",
    "prior": "an entry's probability goes under the key weight",
}
_FOR_ONE_LEARNER = {
    "prior": "a learner that believes another prior needs a file of its own, with this as truth",
    "guesses": "a constant learner's word goes under guess, and erm's words under hypotheses",
}


def _not_its_own(key: str, path: Sequence[str | int]) -> str | None:
    """Why a key of the problem cannot stand in one learner or entry, where it may well be meant."""
    if key not in KEYS or len(path) < 2 or key in ("learners", "parameters"):
        return None
    if path[0] == "learners":
        one = "learner"
        instead = _FOR_ONE_LEARNER.get(key, "to compare two settings, write a file for each")
    else:
        one = "target"
        instead = _FOR_ONE_TARGET.get(key, "it cannot depend on the target")
    return (
        f"the key {key} is the whole problem's, and not one {one}'s: {instead}. "
        f"Only if it is meant for every {one}, write it at the top of the file"
    )


def _explain(error: ValidationError) -> str:
    wanted: Any = error.validator_value
    found: Any = error.instance
    table: Any = error.schema
    match error.validator:
        case "additionalProperties":
            key = next(key for key in found if key not in table["properties"])
            if key in CONJECTURE_KEYS and not error.absolute_path:
                return f"the key {key} belongs to a conjecture, which `otsproof search` reads"
            known = suggestion(key, table["properties"])
            why = _not_its_own(key, error.absolute_path) or misplaced(key)
            return why or f"unknown key {quoted(key)}; {known}"
        case "required":
            return f"the key {next(key for key in wanted if key not in found)} is missing"
        case "enum":
            listing = "; a list needs [ ]" if is_numeral(str(found).split(",")[0]) else ""
            if error.json_path == "$.size" and listing:
                listing = "; how many pairs is for the command to say, as with --upto"
            return f"{quoted(found)} is not known; {suggestion(str(found), wanted)}{listing}"
        case "type":
            if len(error.absolute_path) == 2 and (why := misplaced(error.absolute_path[1])):
                return why
            if re.fullmatch(r"\$\.(prior|truth)\[\d+\]", error.json_path):
                return 'must be a table; or give words with weights, as in {"00" = 1, "11" = 1}'
            if error.json_path == "$.data":
                return 'must be a table, such as { file = "rows.csv" }'
            if error.json_path.startswith("$.parameters."):
                return NEEDS_A_RANGE
            if callable(found):
                return "a problem holds no code; give this learner to curve() or to a Conjecture"
            kinds = [wanted] if isinstance(wanted, str) else wanted
            return "must be " + " or ".join(dict.fromkeys(_TYPES.get(k, "a number") for k in kinds))
    return "must not be empty"
