"""Claims for every number of inputs, each with its verdict. The tests read this list too."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import agree, measure, row, table
from benchmarks.search import with_cpu_seconds

EVERY = {
    "inputs": "any",
    "prior": "any",
    "m": "any",
    "learners": {
        "vote": {"predict": "sum(gibbs(d, q) for i in range(3)) >= 2"},
        "shy": {"predict": "draw({y: predictive(d, q)(y) + 1/2 for y in labels})"},
    },
}
OPEN = {"sampling": "any", "noise": "any"}
SETTINGS = {
    "any sampling and noise": OPEN,
    "any sampling and noise, iid": OPEN | {"test": "iid"},
    "three labels": OPEN | {"labels": 3},
    "c in 1..2": OPEN | {"parameters": {"c": "1..2"}},
    "uniform sampling, any noise": {"noise": "any"},
    "uniform sampling": {},
    "any sampling": {"sampling": "any"},
    "any sampling, iid": {"sampling": "any", "test": "iid"},
    "a loss not of negative type, iid": {
        "test": "iid",
        "labels": 3,
        "loss": [[0, 1, 8], [1, 0, 1], [8, 1, 0]],
        "prior": "any-stochastic",
    },
}
CLAIMS = [
    ("any sampling and noise", "gibbs(m) <= 2 * bayes(m)", "proved"),
    ("any sampling and noise", "gibbs(m) <= 19/10 * bayes(m)", "refuted"),
    ("any sampling and noise", "gibbs(m) <= 2 * bayes(m) * (1 - bayes(m))", "proved"),
    ("any sampling and noise", "vote(m) <= gibbs(m)", "proved"),
    ("any sampling and noise", "vote(m) <= 132/100 * bayes(m)", "proved"),
    ("any sampling and noise", "vote(m) <= 131/100 * bayes(m)", "refuted"),
    ("three labels", "gibbs(m) <= bayes(m) * (2 - 3/2 * bayes(m))", "proved"),
    ("c in 1..2", "vote(m) <= c * bayes(m)", "refuted"),
    ("any sampling and noise, iid", "shy(m + 1) <= shy(m)", "proved"),
    ("uniform sampling, any noise", "shy(m + 1) <= shy(m)", "proved"),
    ("uniform sampling", "vote(m + 1) <= vote(m)", "refuted"),
    ("any sampling, iid", "vote(m + 1) <= vote(m)", "refuted"),
    ("any sampling", "shy(m + 1) <= shy(m)", "refuted"),
    ("a loss not of negative type, iid", "gibbs(m + 1) <= gibbs(m)", "refuted"),
]


def settled(setting, claim):
    """The verdict, once its certificate has been written and verified; and a counterexample's n."""
    from otsproof import Conjecture, falsify, verify

    found = falsify(Conjecture(**EVERY | SETTINGS[setting], claim=claim), certify=True)
    with TemporaryDirectory() as folder:
        found.save_certificate(path := Path(folder, "certificate.json"))
        agree(bool(verify(path)), True)
    return found.verdict, found.counterexample and len(found.counterexample.inputs)


def verdicts(quick):
    table("Every number of inputs", "With", "Claim", "Verdict", "Time", "CPU time")
    for setting, claim, expected in CLAIMS[: 1 if quick else None]:
        run = measure(with_cpu_seconds, settled, setting, claim)
        (verdict, n), cpu = run.answer
        agree(verdict, expected)
        said = f"{verdict} at n = {n}" if n else verdict
        row(setting, f"`{claim}`", said, f"{run.seconds:.1f} s", f"{cpu:.1f} s")
