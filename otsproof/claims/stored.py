"""Package data that a solver or a timed search made. `python -m otsproof.claims.refresh` renews it.

The verifier checks the flows, and the engine recomputes the counterexamples. Of a search that found
no counterexample, only the verdict and scope are stored, and the reports quote them unchecked.
"""

import json
from functools import cache
from pathlib import Path

from otsproof.formats.schema import Json

DATA = Path(__file__).parent / "data"
FLOW_INPUTS, FLOW_SIZE = 10, 19
"""The largest n and m for which `ots-coupling` has a stored flow."""


@cache
def load(name: str) -> Json:
    """The records of the searches in "necessity" or "questions", by claim or by question."""
    records: Json = json.loads((DATA / f"{name}.json").read_bytes())
    return records


def flows() -> Json:
    """The proof in the certificate of `ots-coupling`."""
    return {"flows": json.loads((DATA / "flows.json").read_bytes())}
