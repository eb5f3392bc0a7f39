"""A strategy for the keys of small problems, with every key, family and learner kind."""

from hypothesis import strategies as st

LEARNERS = ["bayes", "gibbs", "majority", "anti-majority", "memoriser", "random", "own"]


def lists(entries, length):
    return st.lists(entries, min_size=length, max_size=length)


def weights(length):
    return lists(st.integers(0, 4), length).filter(any)


def words(n, r):
    return lists(st.integers(0, r - 1), n).map(lambda labels: "".join(map(str, labels)))


def priors(n, r, listed=False):
    entry = st.fixed_dictionaries({"weight": st.integers(1, 3), "target": lists(weights(r), n)})
    ball = {"family": st.just("hamming-ball"), "radius": st.integers(0, n), "center": words(n, r)}
    options = [
        st.dictionaries(words(n, r), st.integers(1, 4), min_size=1, max_size=4),
        st.lists(entry, min_size=1, max_size=2),
        st.fixed_dictionaries(ball),
        st.just("uniform"),
    ]
    if r == 2:
        options.append(st.sampled_from([{"family": "thresholds"}, {"family": "intervals"}]))
        options.append(weights(n + 1).map(lambda w: {"family": "exchangeable", "weights": w}))
    if not listed:
        urn = {"alpha": lists(st.sampled_from([1, 2, "1/2"]), r), "shared": st.booleans()}
        options.append(st.fixed_dictionaries({"family": st.just("dirichlet")} | urn))
    return st.one_of(options)


@st.composite
def problems(draw, listed=False):
    """With `listed`, there is no Dirichlet prior. The problem's own learner is called own."""
    n, r = draw(st.integers(1, 3)), draw(st.integers(2, 3))
    noisy = draw(st.booleans())
    listed = listed or noisy or draw(st.booleans())
    kinds = [
        {"kind": "constant", "guess": draw(words(n, r))},
        {"kind": "erm", "hypotheses": draw(st.lists(words(n, r), min_size=1, max_size=3))},
        {"kind": "nearest", "k": draw(st.integers(1, 2))},
        {"kind": "cross-validation", "among": ["majority", "memoriser"], "pick": "worst"},
        *[{"kind": "map"}] * listed,
    ]
    optional = {
        "sampling": weights(n),
        "test": st.just("iid") | weights(n),
        "loss": st.sampled_from(["quadratic", "absolute"]) | lists(lists(st.integers(-2, 3), r), r),
        "size": st.just("distinct"),
        "ties": st.sampled_from(["first", "last"]) | words(n, r),
        "truth": priors(n, r, listed),
    }
    keys = {"inputs": n, "labels": r, "prior": draw(priors(n, r, listed))}
    if noisy:
        keys["noise"] = draw(st.sampled_from(["1/10", 1]) | lists(weights(r), r))
    keys |= draw(st.fixed_dictionaries({}, optional=optional))
    return keys | {"learners": {"own": draw(st.sampled_from(kinds))}}
