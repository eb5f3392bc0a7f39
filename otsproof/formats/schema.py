"""The keys of a problem file, and the shape of each as a JSON Schema."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from otsproof.model.designs import SIZES
from otsproof.model.errors import InputError, at
from otsproof.model.learners import spelling
from otsproof.model.losses import NAMES
from otsproof.model.numbers import as_text

Json: TypeAlias = dict[str, Any]
"""A table of TOML or an object of JSON."""
ReaderT = TypeVar("ReaderT")

FAMILY: Json = {"$ref": "#/$defs/family"}
NUMBER: Json = {"type": ["number", "string"]}
WORD: Json = {"type": ["string", "integer", "array"]}
REQUIRED = object()


class Key(NamedTuple, Generic[ReaderT]):
    """One key of a prior family or a kind of learner, such as `radius` or `k`."""

    shape: Json
    read: Callable[[ReaderT, Any], object]
    """Turns the value in the file, which has that shape, or the default into the model's value."""
    about: str = ""
    """What the manual says after the key's name."""
    default: object = REQUIRED


def read_values(reader: ReaderT, keys: Mapping[str, Key[ReaderT]], table: Json) -> list[object]:
    """The value of each of these keys in a table of the file, in the order of `keys`."""
    values = []
    for name, key in keys.items():
        if name not in table and key.default is REQUIRED:
            raise InputError(f"the key {name} is missing")
        with at(name):
            values.append(key.read(reader, table.get(name, key.default)))
    return values


def as_given(reader: object, value: object) -> object:
    return value


def as_list(value: object) -> list[Any]:
    """The entries of a key that takes a list, or one entry alone."""
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]


def list_of(items: Json | None = None) -> Json:
    return {"type": "array", "minItems": 1} | ({"items": items} if items else {})


def table_of(properties: Json, required: Iterable[str] = ()) -> Json:
    closed = {"type": "object", "additionalProperties": False}
    return closed | {"properties": properties, "required": list(required)}


def either(description: str, **by_type: Json) -> Json:
    """A value of one of several types. Unlike `anyOf`, this gives one precise error."""
    cases = [{"if": {"type": kind}, "then": schema} for kind, schema in by_type.items() if schema]
    return {"description": description, "type": list(by_type)} | ({"allOf": cases} if cases else {})


def tagged(tag: str, keys_by_name: Mapping[str, Mapping[str, Key[ReaderT]]]) -> Json:
    """A table whose other keys depend on the value of its key `tag`."""
    cases = [
        {
            "if": {"properties": {tag: {"const": value}}, "required": [tag]},
            "then": table_of(
                {tag: {}} | {name: key.shape for name, key in keys.items()},
                [name for name, key in keys.items() if key.default is REQUIRED],
            ),
        }
        for value, keys in keys_by_name.items()
    ]
    choice = {"properties": {tag: {"enum": list(keys_by_name)}}, "required": [tag]}
    return {"type": "object"} | choice | {"allOf": cases}


WORDS = either(
    "Words, or a family",
    array=list_of({"type": ["string", "number", "array"]}),
    object=FAMILY,
    string={},
)


_SAMPLING = either("How inputs are drawn", string={"enum": ["uniform"]}, array=list_of(NUMBER))


def _noise(description: str) -> Json:
    return either(description, number={}, string={}, array=list_of(list_of()))


def _prior(description: str) -> Json:
    entry = table_of({"weight": NUMBER, "target": WORD, "sampling": _SAMPLING}, ["target"])
    table = {"if": {"required": ["family"]}, "then": FAMILY, "else": {"minProperties": 1}}
    label = {"type": ["string", "number"]}
    word_or_entries = {"if": list_of(label), "else": list_of(entry)}
    return either(description, string={}, integer={}, array=word_or_entries, object=table)


def _space(description: str, **more: Json) -> Json:
    return either(description, number={}, string={}, array=list_of(), **more)


_COLUMN: Json = {"type": ["string", "integer"]}
_COLUMNS: dict[str, Json] = {"string": {}, "integer": {}, "array": list_of(_COLUMN)}
_DATA = table_of(
    {
        "file": {"type": "string"},
        "columns": list_of(_COLUMN),
        "rows": list_of(list_of()),
        "label": _COLUMN,
        "features": either("Columns", **_COLUMNS),
        "text": either("Columns to read as text", **_COLUMNS),
        "merge": {"type": "boolean"},
        "count": _COLUMN,
        "delimiter": {"type": "string"},
        "decimal": {"enum": [".", ","]},
        "header": {"type": ["integer", "boolean"]},
        "encoding": {"type": "string"},
        "missing": {"enum": ["refuse", "drop"]},
        "regression": {"enum": [True, False, "auto"]},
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
    "sampling": _SAMPLING,
    "query": {"description": "A term in d that gives the next training input", "type": "string"},
    "test": either(
        "How the test point is drawn (default ots)",
        string={"enum": ["ots", "iid"]},
        array=list_of(NUMBER),
    ),
    "noise": _noise("A rate, noise[clean][seen], or one such matrix for each input"),
    "test_noise": _noise("The noise on the test label (default: noise)"),
    "test_labels": list_of(NUMBER) | {"description": "The test label's weights, for label shift"},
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
    "let": either(
        'Definitions, such as "gap(h, d) = risk(h) - error(h, d)"',
        string={},
        array={"items": {"type": "string"}},
    ),
    "learners": {"description": "Learners of your own, by name", "type": "object"},
    "parameters": {
        "description": 'Symbols and their ranges, such as e = "0..1/2"',
        "type": "object",
        "additionalProperties": {"type": "string"},
    },
}
CONJECTURE_KEYS = ("claim", "assume", "m")
NEEDS_A_RANGE = 'needs a range, such as "0..1/2"; write a constant where it is used'


def key_name(key: object) -> str:
    """A key in its standard spelling. Case does not matter, and - and _ are alike."""
    name = spelling(as_text(key))
    return name.replace("-", "_") if name.replace("-", "_") in KEYS else name


def misplaced(key: object) -> str | None:
    """The message for a top-level key that is found inside a table; None for any other key."""
    if key_name(key) not in (*KEYS, *CONJECTURE_KEYS):
        return None
    return f"the key {key} stands below a [table] line, so it belongs to that table; move it up"
