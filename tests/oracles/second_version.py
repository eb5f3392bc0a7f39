"""Certificates of version 2 that are small enough to write out, and some that fail."""

from otsproof import verifier
from otsproof.verifier.evaluation import Evaluator
from otsproof.verifier.parsing import parse
from tests.oracles.certificates import GONE, altered, conjecture, counterexample, leaf, spec


def second(made, **proof):
    return made | {"version": 2, "proof": made["proof"] | proof}


def with_class(words, holes=(), **keys):
    """A problem as the verifier reads it. As in a file, erm and the prior come from the class."""
    words, own = words.split(), keys.pop("learners", {})
    learners = {"erm": {"kind": "erm", "hypotheses": words}} | own
    keys = {"prior": dict.fromkeys(words, 1), "test": "iid"} | keys
    found = spec(len(words[0]), learners=learners, **keys) | dict.fromkeys(holes, "in-class")
    return found | {"hypotheses": [list(map(int, word)) for word in words]}


def value_of(text, problem, m):
    """A term's value, by the verifier; None if it is undefined."""
    evaluator = Evaluator(verifier.read_problem(problem, verifier.Budget()), m)
    try:
        return evaluator.constant(parse(f"{text} > 0", problem["learners"]).sides[0])
    except verifier.Undefined:
        return None


def oriented(problem, orientations):
    learner = {"kind": "one-inclusion", "orientations": orientations}
    return problem | {"learners": {"one-inclusion": learner}}


def minimax(problem, m, value, solution, function="minimax"):
    statement = {"claim": "minimax", "function": function, "m": m, "value": value}
    envelope = {"format": verifier.FORMAT, "version": 2, "proof": solution}
    return envelope | {"statement": statement | {"problem": problem}}


THRESHOLDS = "000 001 011 111"
PATH, HALF = with_class("00 01 11"), ["1/2", "1/2"]
"""Its graph on both inputs is a path of two edges, whose ends each take 2/3 of theirs."""
PATH_ORIENTED = oriented(
    PATH, {"0": {"*": "1/2"}, "1": {"*": "1/2"}, "0,1": {"0*": "2/3", "*1": "1/3"}}
)
PATH_SOLVED = {
    "prior": ["1/3"] * 3,
    "learner": {
        **{"q0|0:0": [1, 0], "q1|0:0": ["1/3", "2/3"], "q0|0:1": [0, 1], "q1|0:1": [0, 1]},
        **{"q0|1:0": [1, 0], "q1|1:0": [1, 0], "q0|1:1": ["2/3", "1/3"], "q1|1:1": [0, 1]},
    },
}

URN = spec(prior={"family": "dirichlet", "alpha": [1, 1]})
SECOND = {
    "tail": second(
        counterexample("P(risk(erm, m) > 1/4) <= 1/2", with_class(THRESHOLDS, truth="001"), 1)
    ),
    "given": second(
        counterexample(
            "E(risk(erm, m), given=train(erm, m) == 0) < Var(kfold(erm, m, 2))",
            with_class("00 01 11", noise="1/10", test="ots"),
            2,
        )
    ),
    "class": second(
        counterexample("worst(erm(m)) * len(hypotheses) < vc(hypotheses) / 2", PATH, 1)
    ),
    "solved": second(
        counterexample("worst(erm(m)) <= minimax(m)", PATH, 1),
        solutions=[{"minimax(1)": PATH_SOLVED}],
    ),
    "oriented": second(counterexample("worst(one_inclusion(m)) < 1/6", PATH_ORIENTED, 1)),
    "minimax": minimax(PATH, 1, "1/6", PATH_SOLVED),
    "in-class": second(
        conjecture("erm(m) <= 1/4", leaf(), problem=with_class("00 01 11", ["truth"]), m=1)
    ),
    "every-truth": second(
        conjecture(
            "E(loo(majority, 2)) == majority(1)",
            leaf(),
            leaf(),
            problem=spec(truth="any", test="iid"),
        )
    ),
}


def change(name, path, value):
    return altered(SECOND[name], path, value)


def posed(condition, problem=PATH):
    return second(counterexample(condition, problem))


def free(condition):
    return second(conjecture(condition, leaf(), problem=spec(truth="any")))


def turned(*path, value):
    where = "statement", "problem", "learners", "one-inclusion", "orientations"
    return change("oriented", (*where, *path), value)


INVALID = {
    "it uses what version 1 does not have": [made | {"version": 1} for made in SECOND.values()],
    "a random variable stands where a number must": [
        posed(text)
        for text in (
            "risk(erm, 1) > 1",
            "E(erm(train(erm, 1))) > 1",
            "E(risk(erm, loo(erm, 1))) > 1",
            "E(worst(risk(erm, 1))) > 1",
            "E(minimax(risk(erm, 1))) > 1",
        )
    ],
    "a term is undefined": [
        posed("E(train(erm, 0)) > 1"),
        posed("E(1 / train(erm, 1)) > 1"),
        posed("E(risk(erm, 2)) > 1", PATH | {"size": "distinct", "test": "ots"}),
        posed("minimax(2) > 1", PATH | {"size": "distinct", "test": "ots"}),
    ],
    "a keyword is not known": [posed("E(1, unless=1 > 2) > 1"), posed("P(1 > 2, **m) > 1")],
    "only erm has worst ties": [posed("E(risk(bayes, 1, ties='worst')) > 1")],
    "under a Dirichlet law, only a polynomial in the variables has an exact mean": [
        posed(f"{text} > 1", URN)
        for text in (
            "P(risk(bayes, 0) > 0)",
            "E(1 / risk(bayes, 0))",
            "E(abs(train(gibbs, 1)))",
            *(f"E(risk(gibbs, 0) ** {exponent})" for exponent in ("0", "-1", "(1/2)", "(3/2)")),
        )
    ],
    "a term needs the key hypotheses": [
        posed(f"{text} > 9", spec())
        for text in ("len(hypotheses)", "vc(hypotheses)", "worst(1)", "minimax(0)")
    ],
    "a minimax needs the key hypotheses": [change("minimax", "statement.problem.hypotheses", GONE)],
    '"in-class" needs the key hypotheses': [
        change("in-class", "statement.cases.0.problem.hypotheses", GONE)
    ],
    "one-inclusion needs the key hypotheses, and two labels": [
        change("oriented", "statement.problem.hypotheses", GONE),
        posed("1 > 2", oriented(with_class("0 1", labels=3), {})),
    ],
    "the VC dimension needs two labels": [posed("vc(hypotheses) > 9", with_class("0 1", labels=3))],
    "a word of the class is listed twice": [
        change("class", "statement.problem.hypotheses.0", [0, 1])
    ],
    "a set of inputs is not named by its members, rising": [
        turned(name, value={}) for name in ("1,0", "0,0", "0, 1", "00", "all")
    ],
    "an orientation is not of just the edges": [
        turned("0,1", "0*", value=GONE),
        turned("0,1", "1*", value="1/2"),
    ],
    "an edge's chance is not from 0 to 1": [turned("0", "*", value=v) for v in ("-1/2", "3/2")],
    "an orientation is not optimal": [
        turned("0", "*", value=1),
        turned("0,1", value={"0*": "1/2", "*1": "1/2"}),
        turned("0,1", "*1", value="1/4"),
    ],
    "a set of inputs has no orientation": [turned("0,1", value=GONE)],
    "a prior's Bayes cost is less than its learner's worst cost": [
        change("minimax", "proof.prior", ["1/4", "1/2", "1/4"]),
        change("minimax", ("proof", "learner", "q1|0:0"), HALF),
        change("solved", ("proof", "solutions", 0, "minimax(1)", "learner", "q0|0:0"), [0, 1]),
    ],
    "the minimax has another value": [change("minimax", "statement.value", "1/7")],
    "the function is not known": [change("minimax", "statement.function", "maximin")],
}
NOT_LINEAR = {
    "an outcome leaves a term undefined": [free("E(1 / risk(majority, 1)) >= 0")],
    "a term is not linear": [
        free(f"{text} >= 0")
        for text in (
            "Var(risk(majority, 1))",
            "E(loo(majority, 2), given=train(majority, 2) == 0)",
            "E(risk(majority, 1) * majority(1))",
        )
    ],
}
