"""The parts of a JSON Schema, and the keys that an entry of a registry declares."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from otsproof.formats.reading import Reader

Json = dict[str, Any]

FAMILY: Json = {"$ref": "#/$defs/family"}
NUMBER: Json = {"type": ["number", "string"]}
WORD: Json = {"type": ["string", "integer", "array"]}
REQUIRED = object()


class Key(NamedTuple):
    shape: Json
    read: Callable[[Reader, Any], object]
    """From the file's value, which has that shape, or else from the default."""
    about: str = ""
    """What the manual says after the key's name."""
    default: object = REQUIRED


Keys = Mapping[str, Key]


def as_given(reader: Reader, value: object) -> object:
    return value


def list_of(items: Json | None = None) -> Json:
    return {"type": "array", "minItems": 1} | ({"items": items} if items else {})


def table_of(properties: Json, required: Iterable[str] = ()) -> Json:
    closed = {"type": "object", "additionalProperties": False}
    return closed | {"properties": properties, "required": list(required)}


def either(description: str, **by_type: Json) -> Json:
    """A value of one of several types. Unlike `anyOf`, this gives one precise error."""
    cases = [{"if": {"type": kind}, "then": schema} for kind, schema in by_type.items() if schema]
    return {"description": description, "type": list(by_type)} | ({"allOf": cases} if cases else {})


WORDS = either(
    "Words, or a family",
    array=list_of({"type": ["string", "number", "array"]}),
    object=FAMILY,
    string={},
)


def tagged(tag: str, kinds: Mapping[str, Keys]) -> Json:
    """A table whose other keys depend on the value of `tag`."""
    cases = [
        {
            "if": {"properties": {tag: {"const": kind}}, "required": [tag]},
            "then": table_of(
                {tag: {}} | {name: key.shape for name, key in keys.items()},
                [name for name, key in keys.items() if key.default is REQUIRED],
            ),
        }
        for kind, keys in kinds.items()
    ]
    choice = {"properties": {tag: {"enum": list(kinds)}}, "required": [tag]}
    return {"type": "object"} | choice | {"allOf": cases}
