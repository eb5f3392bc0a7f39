"""What the makers of certificates write, and what they refuse to."""

from dataclasses import dataclass

import pytest

from otsproof import InputError
from otsproof.model.core import Model
from otsproof.proofs.statements import problem_spec
from tests.oracles.certificates import EVERY, accepts, altered, counterexample, spec


def test_version_3_is_written_and_earlier_ones_are_read():
    assert {made["version"] for made in EVERY.values()} == {3}
    with_class = spec() | {"hypotheses": [[0, 0], [0, 1]]}
    for made in (
        counterexample("P(risk(gibbs, m) > 0, given=train(gibbs, m) == 0) > 1", m=1),
        counterexample("len(hypotheses) > 2", with_class),
    ):
        assert accepts(made) and accepts(altered(made, "version", 2))
        assert not accepts(altered(made, "version", 1))


def test_a_field_that_the_verifier_lacks_is_refused():
    @dataclass(frozen=True)
    class Drifting(Model):
        drift: int = 0

    assert problem_spec(Drifting.standard(2)) == problem_spec(Model.standard(2))
    with pytest.raises(InputError, match="no version of a problem with drift"):
        problem_spec(Drifting.standard(2, drift=1))
