"""Questions for `lean/Evaluate.lean`, which runs Lean's definitions on rationals."""

import json
import subprocess
from contextlib import contextmanager
from fractions import Fraction
from itertools import product

from otsproof.engine import reference
from otsproof.model.learners import Constant, bayes, gibbs
from otsproof.model.priors import Dirichlet, identity, observed


def exact(numbers):
    if isinstance(numbers, tuple | list):
        return [exact(number) for number in numbers]
    return tuple(map(int, Fraction(numbers).as_integer_ratio()))


def fraction(pair):
    return pair and Fraction(*pair)


def nested(*values):
    """Lean reads a tuple as a pair of its head and the rest."""
    return values if len(values) == 2 else (values[0], nested(*values[1:]))


def data(d):
    """Lean has the last pair in front."""
    return d[::-1]


def on_words(prior):
    return {"words": [(list(word), exact(p)) for word, p in prior.listed().merged().items()]}


def prior_of(model, prior):
    if isinstance(prior, Dirichlet):
        return {"alpha": exact(prior.alpha), "shared": prior.shared}
    if prior.on_functions and not (model.noise or model.test_noise) and model.r**model.n <= 9:
        return on_words(prior)
    chances = prior.listed().merged().items()
    targets = [(exact(p), exact(observed(f, model.r, None))) for f, p in chances]
    if model.test_noise is None:
        return {"targets": targets, "noise": model.noise and exact(model.noise)}
    noise = model.noise or (identity(model.r),) * model.n
    return {"targets": targets, "noise": exact(noise), "test_noise": exact(model.test_noise)}


def ties_of(model):
    return model.ties if isinstance(model.ties, str) else list(model.ties)


def problem_of(model, m):
    return {
        "sizes": nested(model.n, model.r, len(model.guesses), m),
        "sampling": exact(model.sampling),
        "prior": prior_of(model, model.prior),
        "truth": model.truth and prior_of(model, model.truth),
        "loss": exact(model.loss.matrix),
        "test": model.test if isinstance(model.test, str) else exact(model.test),
        "distinct": model.size == "distinct",
        "ties": ties_of(model),
    }


def guesses_of(model, learner, m):
    """Lean has its own Bayes, Gibbs and fixed guesses. Any other learner goes as a table."""

    def chances(d, q):
        guess = reference.hypothesis(model, learner, d, q)
        return exact([guess.get(value, 0) for value in model.guesses.values])

    trainings = product(product(range(model.n), range(model.r)), repeat=m)
    return [(data(d), [chances(d, q) for q in range(model.n)]) for d in trainings]


def cost_of(model, learner, m):
    if learner in (bayes, gibbs):
        return problem_of(model, m) | {"ask": learner.name}
    if isinstance(learner, Constant):
        return problem_of(model, m) | {"ask": "always", "word": list(learner.word)}
    return problem_of(model, m) | {"ask": "learner", "guesses": guesses_of(model, learner, m)}


@contextmanager
def evaluator(folder):
    """A function from a question to Lean's answer."""
    command = ["lake", "env", "lean", "--run", "Evaluate.lean"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, **pipes) as process:

        def ask(question):
            print(json.dumps(question), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask
