"""The guard's estimate of a whole `curve` command, beside the time that it takes."""

import time

from benchmarks.measure import measure, ratio, row, table


def pipeline():
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), KNeighborsClassifier(3))


def busy(training, query):
    return sum(range(10**5)) % 2


THRESHOLDS = {"inputs": 3, "prior": "thresholds", "parameters": {"p": "0..1"}}
# The keys, what makes the learner, and the last size of a quick run and of a full one.
JOBS = {
    "The test-point column, 10,000 inputs": ({"inputs": 10_000}, lambda: "bayes", (2, 10_000)),
    "The same, 1,000 inputs": ({"inputs": 1000}, lambda: "bayes", (2, 5000)),
    "250 labels, noise, a wrong prior": (
        {"inputs": 10, "labels": 250, "noise": 0.1, "prior": [{"target": [0] * 10}]}
        | {"truth": [{"target": [1] * 10}]},
        lambda: "gibbs",
        (0, 0),
    ),
    "A scaler and 3-NN, 10 inputs": ({"inputs": 10}, pipeline, (1, 2)),
    "A slow function, 6 inputs": ({"inputs": 6}, lambda: busy, (0, 3)),
    "Bayes's formulas, noise p": (THRESHOLDS | {"noise": "p"}, lambda: "bayes", (1, 6)),
    "Gibbs's formulas, noise p⁸": (THRESHOLDS | {"noise": "p**8"}, lambda: "gibbs", (0, 2)),
}


def planned_and_run(name, upto):
    """The seconds of planning, of the estimate, and of computing and printing."""
    from otsproof import Problem
    from otsproof.api.curve_job import CurveRequest
    from otsproof.api.curves import plan_curves

    problem, learner, start = Problem(**JOBS[name][0]), JOBS[name][1](), time.perf_counter()
    job, planned = plan_curves(problem, CurveRequest([learner], upto), True), time.perf_counter()
    str(job.run())
    return planned - start, job.work / 10**6, time.perf_counter() - planned


def estimates(quick):
    table("The guard", "Job", "Size", "Planning", "Estimate", "Takes", "Against the estimate")
    for name, (_, _, sizes) in JOBS.items():
        upto = sizes[not quick]
        times = _, estimate, taken = measure(planned_and_run, name, upto).answer
        row(name, f"{upto:,}", *(f"{seconds:.1f} s" for seconds in times), ratio(taken / estimate))
