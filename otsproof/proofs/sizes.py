"""A certificate for a conjecture about every size. The verifier needs only its statement."""

from dataclasses import replace

from otsproof.conjectures.sizes import is_on_sizes
from otsproof.conjectures.space import Space
from otsproof.formats.schema import Json
from otsproof.model.errors import InputError
from otsproof.proofs.conjectures import open_keys
from otsproof.proofs.solutions import solutions
from otsproof.proofs.statements import case_spec, certificate
from otsproof.proofs.texts import conditions_of, middle_of


def all_sizes_certificate(space: Space) -> Json:
    holes, conditions = open_keys(space), conditions_of(space, {})
    if holes.keys() - {"prior", "truth"} or "any-distribution" in holes.values():
        raise InputError("a proof for every size can cover no hole but the prior or the truth")
    # An assumption such as m <= 5 goes first, so that it can end the sizes.
    assumed = zip(space.statement.assumptions, conditions["assume"], strict=True)
    conditions["assume"] = [
        text for _, text in sorted(assumed, key=lambda a: not is_on_sizes(a[0]))
    ]
    cases, solved = [], []
    for shape in filter(space.is_tail, space.shapes):
        instance = replace(middle_of(space, shape), m=space.start)
        cases.append({"problem": case_spec(space, instance, holes, every_size=True)})
        solved.append(solutions(space, instance))
    statement = {"claim": "all-sizes", **conditions, "from": space.start, "cases": cases}
    return certificate(statement, {"solutions": solved} if any(solved) else {})
