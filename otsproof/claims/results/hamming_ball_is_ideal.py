"""A Hamming ball is a relative ideal."""

from hypothesis import strategies as st

from otsproof.claims import cases, premises
from otsproof.claims.claim import Case, Claim, Example, Premise
from otsproof.claims.settings import BALL
from otsproof.engine import cube
from otsproof.model.priors import hamming_ball
from otsproof.search.strategies import words


def _is_a_ball(case: Case) -> bool:
    balls = (hamming_ball(case.word, 2, radius) for radius in range(case.model.n + 1))
    return any(cube.weights_of(case.model) == ball.listed().merged() for ball in balls)


def _ball_is_ideal(case: Case) -> bool:
    found = cube.centers(cube.weights_of(case.model), case.model.n)
    return case.word in found and not case.breaking_pairs(case.word)


@st.composite
def _balls(draw: st.DrawFn) -> Case:
    n = draw(st.integers(1, 6))
    center, radius = draw(words(n, 2)), draw(st.integers(0, n))
    return Case(cases.plain(n, prior=hamming_ball(center, 2, radius)), word=center)


claim = Claim(
    id="hamming-ball-is-ideal",
    source="§4.2",
    title="A Hamming ball is a relative ideal",
    setting=(
        premises.two_labels,
        premises.on_functions,
        premises.binary_word,
        Premise("ball", "The prior is uniform on the words within some distance of g.", _is_a_ball),
    ),
    conclusion=_ball_is_ideal,
    cases=_balls(),
    scope="1 to 6 inputs, any center and radius",
    argument="""
If u differs from g everywhere that v does, then v is at most as far from g as u is. So if u is in
the ball, v is too, and the two have equal weight. If u is outside, its weight is 0.
""",
    example=Example("The ball of radius 1 around 000.", BALL, exhibits=("cube", "curves")),
)
