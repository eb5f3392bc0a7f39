"""Hypotheses that several claims share."""

from otsproof.claims.claim import Case, Premise, says
from otsproof.engine import cube, table
from otsproof.model.learners import bayes, gibbs
from otsproof.model.losses import named_loss
from otsproof.model.priors import Dirichlet, Radial


def _zero_one(case: Case) -> bool:
    """With the guesses in another order, the same matrix would charge for right answers."""
    model = case.model
    matrix = named_loss("zero-one", model.labels, model.labels).matrix
    return model.guesses == model.labels and model.loss.matrix == matrix


def _uniform_prior(case: Case) -> bool:
    prior, functions = case.model.nature, case.model.r**case.model.n
    if isinstance(prior, Radial):  # it may have too many functions to list
        return prior.uniform
    if not prior.on_functions:
        return False
    chances = list(prior.listed().merged().values())
    return chances == [max(chances)] * functions


def _fits(case: Case) -> bool:
    model, learner = case.model, case.learner
    if learner is bayes and model.truth is None and model.noise_free and _zero_one(case):
        return True  # by noise-free-learners-fit, where there may be too many training sets to try
    rows = table.rows(model.but(test="iid"), case.m, table.merging_for_costs(model, [learner]))
    trainings = {d for (d, _), _, _ in rows}
    return all(learner.guess(model, d, x).get(y) == 1 for d in trainings for x, y in set(d))


def disjoint(case: Case) -> bool:
    """Whether no input can be both drawn and, by a fixed test, asked."""
    return not any(case.model.test[x] for x in case.model.support)


def is_ideal(case: Case) -> bool:
    return cube.is_ideal(cube.weights_of(case.model), case.model.n)


def _ties_go_to_a_center(case: Case) -> bool:
    found = cube.centers(cube.weights_of(case.model), case.model.n)
    return isinstance(case.model.ties, bytes) and (case.model.ties in found or not found)


uniform_sampling = Premise(
    "uniform-sampling",
    "Every input is equally likely to be drawn.",
    lambda case: case.model.uniform_sampling,
    {"sampling": "any"},
    reads=("sampling",),
)
iid_test = Premise(
    "iid-test",
    "The test point is drawn like a training input, and may be one of them.",
    lambda case: case.model.test == "iid",
    {"test": "ots"},
    reads=("test",),
)
ots_test = Premise(
    "ots-test",
    "The test point is drawn from the inputs that are not in the training set.",
    lambda case: case.model.test == "ots",
    {"test": "iid"},
    reads=("test",),
)
fixed_test = Premise(
    "fixed-test",
    "The test point is drawn from a fixed distribution.",
    lambda case: not isinstance(case.model.test, str),
)
in_draws = Premise(
    "sizes-in-draws",
    "A size counts independent draws.",
    lambda case: case.model.size == "draws",
    {"size": "distinct"},
    reads=(),
)
distinct_inputs = Premise(
    "sizes-in-distinct-inputs",
    "A size counts distinct inputs.",
    lambda case: case.model.size == "distinct",
    {"size": "draws"},
    reads=(),
)
some_data = Premise("some-data", "m is at least 1.", says("m >= 1"))
two_labels = Premise(
    "two-labels", "There are two labels.", says("r == 2"), {"labels": "2..3"}, reads=()
)
guesses_are_labels = Premise(
    "guesses-are-labels",
    "The guesses are the labels.",
    lambda case: case.model.guesses == case.model.labels,
    reads=(),
)
on_functions = Premise(
    "prior-on-functions",
    "Each target gives each input one label for certain.",
    lambda case: case.model.prior.on_functions,
    {"prior": "any-stochastic"},
    reads=("prior",),
    despite=(("prior", "any"), ("prior", "in-class")),
)
finite_priors = Premise(
    "finite-priors",
    "There are finitely many targets.",
    lambda case: not any(isinstance(p, Dirichlet) for p in (case.model.prior, case.model.truth)),
)
binary_word = Premise(
    "word",
    "g is a word of labels, one for each input.",
    lambda case: len(case.word) == case.model.n and max(case.word) < 2,
)
fits_the_data = Premise("fits-data", "At a training input, the learner gives its label.", _fits)
no_noise = Premise(
    "no-noise",
    "Labels are seen as they are.",
    lambda case: case.model.noise is None,
    {"noise": "0..1"},
    reads=("noise",),
)
zero_one_loss = Premise(
    "zero-one-loss",
    "A wrong guess costs 1 and a right one 0.",
    _zero_one,
    {"loss": "any"},
    reads=("loss",),
)
true_prior = Premise(
    "true-prior",
    "Nature draws the target from the prior that the learner believes.",
    lambda case: case.model.truth is None,
    {"truth": "any"},
    reads=("truth",),
)
uniform_prior = Premise(
    "uniform-prior",
    "All functions are equally likely.",
    _uniform_prior,
    {"prior": "any"},
    reads=("prior", "truth"),
)
of_negative_type = Premise(
    "negative-type",
    "The loss has zᵀLz ≤ 0 for every z that sums to 0.",
    says("negative_type(loss)"),
    {"loss": "any"},
    reads=("loss",),
)
refines = Premise(
    "refinement",
    "The second table refines the first, through some map T.",
    lambda case: case.refinement.holds(),
    {"sampling": "any"},
)
relative_ideal = Premise(
    "relative-ideal",
    "The prior is a relative ideal.",
    says("relative_ideal(prior)"),
    reads=("prior",),
)
ties_to_center = Premise(
    "ties-to-center",
    "Ties go toward one fixed function, which is a center if the prior has one.",
    _ties_go_to_a_center,
)
among_the_guesses = Premise(
    "among-the-guesses",
    "The learner picks among the guesses. Under a loss on numbers, some may name any number.",
    lambda case: not case.model.loss.on_numbers or case.learner in (bayes, gibbs),
    reads=(),
)
CUBE_SETTING = (two_labels, on_functions, true_prior, ots_test, distinct_inputs)
BAXTER_SETTING = (two_labels, zero_one_loss, no_noise, in_draws)
ON_THE_CUBE = (uniform_sampling, zero_one_loss, no_noise)
