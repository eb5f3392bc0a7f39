"""Renew the package data that depends on a solver or on the clock.

    python -m otsproof.claims.refresh [flows] [necessity] [questions] [CLAIM ...] [QUESTION ...]

With the ids of claims or of questions, only their own rows are searched again.
"""

import json
import sys
from collections.abc import Sequence

from otsproof.claims import stored
from otsproof.claims.catalogue import CLAIMS, find
from otsproof.claims.claim import Claim
from otsproof.claims.necessity import space_without
from otsproof.claims.questions import QUESTIONS, Question
from otsproof.conjectures.space import Space
from otsproof.formats.outputs import write_whole
from otsproof.formats.schema import Json
from otsproof.proofs import coupling
from otsproof.search.runner import Runner
from otsproof.search.steps import search

SECONDS, SECONDS_FOR_A_QUESTION = 20, 180


def _searched(space: Space, seconds: int = SECONDS) -> Json:
    """Search a conjecture, and record its counterexample, or else its verdict and scope."""
    with Runner() as runner:
        outcome = search(space, runner, seconds)
    print(f"{space.statement.conclusion.text}: {outcome.verdict}", file=sys.stderr)
    if (witness := outcome.witness) is None:
        return {"verdict": outcome.verdict, "scope": outcome.scope}
    return {
        "problem": witness.problem.to_dict(),
        "m": witness.instance.m,
        "smallest": witness.smallest,
    }


def _necessity(claim: Claim) -> Json:
    """The record of a search without each of a true claim's premises."""
    if claim.space is None or claim.expected != "holds":
        return {}
    return {premise.name: _searched(space_without(claim, premise)) for premise in claim.premises}


def _answers(question: Question) -> Json:
    return {
        finding: _searched(Space(keys), SECONDS_FOR_A_QUESTION)
        for finding, keys in question.conjectures.items()
    }


def _save(name: str, data: object, indent: int | None = 1) -> None:
    text = json.dumps(data, indent=indent, separators=None if indent else (",", ":"))
    write_whole(stored.DATA / f"{name}.json", text + "\n")


def main(parts: Sequence[str]) -> None:
    for part in parts or ("flows", "necessity", "questions"):
        if part == "flows":
            _save(part, coupling.flows(stored.FLOW_INPUTS, stored.FLOW_SIZE)["flows"], indent=None)
        elif part == "necessity":
            _save(part, {claim.id: _necessity(claim) for claim in CLAIMS.values()})
        elif part == "questions":
            _save(part, {name: _answers(question) for name, question in QUESTIONS.items()})
        elif part in QUESTIONS:
            _save("questions", stored.load("questions") | {part: _answers(QUESTIONS[part])})
            stored.load.cache_clear()
        else:
            rows = stored.load("necessity")
            rows[find(part).id] = _necessity(find(part))
            _save("necessity", rows)


if __name__ == "__main__":
    main(sys.argv[1:])
