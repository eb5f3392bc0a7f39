"""A Hamming ball is a relative ideal."""

from hypothesis import strategies as st

from otsproof.claims import premises
from otsproof.claims.cases import Case
from otsproof.claims.claim import Claim, Example, Generation
from otsproof.claims.premises import Premise
from otsproof.claims.results._examples import BALL
from otsproof.engine import cube
from otsproof.model.priors import Prior, hamming_ball


def _balls(case: Case) -> list[Prior]:
    return [hamming_ball(case.g, 2, radius) for radius in range(case.model.n + 1)]


def _is_a_ball(case: Case) -> bool:
    return any(cube.weights_of(case.model) == ball.listed().merged() for ball in _balls(case))


def _ball_is_ideal(case: Case) -> bool:
    found = cube.centers(cube.weights_of(case.model), case.model.n)
    return case.g in found and not case.breaking_pairs(case.g)


claim = Claim(
    source="§4.2",
    setting=(
        premises.two_labels,
        premises.on_functions,
        premises.binary_g,
        Premise(
            "ball",
            "The prior is uniform on the functions within some distance of g.",
            _is_a_ball,
            impose=lambda case: st.sampled_from(_balls(case)).map(
                lambda ball: case.but(prior=ball)
            ),
        ),
    ),
    conclusion=_ball_is_ideal,
    draws=Generation(inputs="1..6", varies=()),
    searched=None,
    argument="""
If u differs from g everywhere that v does, then v is at most as far from g as u is. So if u is in
the ball, v is too, and the two have equal weight. If u is outside, its weight is 0.
""",
    example=Example("The ball of radius 1 around 000.", BALL, exhibits=("cube", "curves")),
)
