"""A certificate and its file: the format, the version, and which check its statement gets."""

import json
import os
import re
from importlib.util import find_spec

from .kernel import STATEMENTS, Check, uses_seen_sets
from .parsing import CAPITALS
from .reading import (
    Rejected,
    Undefined,
    Unreadable,
    listed,
    mapping,
    one_of,
    part,
    problems_in,
    require,
)

FORMAT, VERSION = "otsproof-certificate", 3
MAX_BYTES = 20 * 10**6


def verify(certificate: object) -> str:
    """What the certificate shows, in words. Raises `Rejected` unless its proof is good."""
    ours = type(certificate) is dict and certificate.get("format") == FORMAT
    require(ours, "this is no otsproof certificate", Unreadable)
    version = mapping(certificate).get("version")
    if type(version) is not int or not 1 <= version <= VERSION:
        raise Unreadable("its version is not known")
    statement = part(certificate, "statement")
    check = _check_for(part(statement, "claim"), version)
    if version == 1 and _needs_version_2(statement, mapping(certificate).get("proof")):
        raise Rejected("it uses what version 1 does not have")
    try:
        return check(statement, part(certificate, "proof"))
    except Undefined:
        raise Rejected("a term is undefined, or a case is outside the assumptions") from None
    except (RecursionError, MemoryError):
        raise Unreadable("it is nested too deeply, or is too large") from None


def _needs_version_2(statement: object, proof: object) -> bool:
    """Whether version 1 cannot say this.

    Version 2 has more kinds of statement. In the two old kinds, all that is new needs the key
    `hypotheses`, or stands within E, Var or P, which are the only words with capitals; or it is a
    counterexample's rule.
    """
    claim = part(statement, "claim")
    if claim not in ("counterexample", "conjecture"):
        return claim in list(STATEMENTS)
    if claim == "counterexample" and uses_seen_sets(proof):
        return True
    texts = [part(statement, "condition"), *listed(part(statement, "assume"))]
    capitals = any(type(text) is str and re.search(CAPITALS, text) for text in texts)
    return capitals or any("hypotheses" in p for p in problems_in(statement))


def _check_for(claim: object, version: int) -> Check:
    if isinstance(claim, str) and claim in STATEMENTS:
        return lambda statement, proof: STATEMENTS[claim](statement, proof, version)
    reason = "its claim is not known"
    require(find_spec(".papers", __package__), f"{reason} without the folder papers", Unreadable)
    from .papers import CLAIMS

    return CLAIMS[one_of(claim, CLAIMS, reason)]


def verify_file(path: str | os.PathLike[str]) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
        require(len(data) <= MAX_BYTES, f"it has more than {MAX_BYTES // 10**6} MB", Unreadable)
        certificate = json.loads(data, object_pairs_hook=_without_repeats)
    except (OSError, ValueError, RecursionError) as error:
        raise Unreadable(f"it cannot be read as JSON ({error})") from None
    return verify(certificate)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    require(len(dict(pairs)) == len(pairs), "a key is given twice", Unreadable)
    return dict(pairs)
