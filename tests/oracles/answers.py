"""Problems with exact answers, from a separate brute-force program over ordered training sets."""

ANSWERS = {
    "abstain": (
        {
            "inputs": ["north", "south", "east"],
            "labels": ["dry", "wet"],
            "guesses": ["dry", "wet", "pass"],
            "sampling": ["1/2", "1/3", "1/6"],
            "noise": [[1, 0], [0.2, 0.8]],
            "loss": [[0, 3], [1, 0], [0.5, 0.5]],
            "prior": [
                {"weight": 2, "target": "dry dry wet"},
                {"weight": 1, "target": ["wet", ["1/4", "3/4"], "wet"]},
            ],
        },
        {"bayes": "9/20 269/900 1991/9000 14317/75000"},
    ),
    "dirichlet": (
        {"inputs": 2, "test": "iid", "prior": {"family": "dirichlet", "alpha": [1, 1]}},
        {"bayes": "1/2 5/12 3/8 7/20 1/3", "gibbs": "1/2 17/36 65/144 209/480 203/480"},
    ),
    "exchangeable": (
        {
            "inputs": 5,
            "size": "distinct",
            "prior": {"family": "exchangeable", "weights": [1, 1, 1, 1, 1, 1]},
        },
        {"bayes": "1/2 1/3 1/3 3/10 3/10", "gibbs": "1/2 4/9 5/12 2/5 7/18"},
    ),
    "fixed-guess-skewed": (
        {
            "inputs": 2,
            "sampling": [2, 1],
            "size": "distinct",
            "prior": "01",
            "learners": {"g": {"kind": "constant", "guess": "00"}},
        },
        {"g": "1/3 2/3 null"},
    ),
    "gibbs-cubic-loss": (
        {
            "inputs": 2,
            "labels": 3,
            "size": "distinct",
            "loss": [[0, 1, 8], [1, 0, 1], [8, 1, 0]],
            "prior": {"00": 1, "01": 1, "02": 1, "11": 1},
        },
        {"gibbs": "15/16 23/24", "bayes": "3/8 3/8"},
    ),
    "hamming-ball": (
        {"inputs": 3, "size": "distinct", "prior": {"family": "hamming-ball", "radius": 1}},
        {"bayes": "1/4 1/4 1/4 null", "gibbs": "3/8 1/3 1/4 null"},
    ),
    "no-free-lunch": (
        {"inputs": 3, "labels": 3, "sampling": [3, 2, 1]},
        {
            "majority": "2/3 2/3 2/3 2/3",
            "anti-majority": "2/3 2/3 2/3 2/3",
            "random": "2/3 2/3 2/3 2/3",
        },
    ),
    "noisy-twins": (
        {"inputs": 2, "noise": 0.1, "prior": {"00": 1, "11": 1}},
        {
            "bayes": "1/2 9/50 9/50 153/1250 153/1250 3339/31250",
            "gibbs": (
                "1/2 369/1250 513/2050 484497/2281250 1346769/6726050 63959003577/336769531250"
            ),
        },
    ),
    "overlap-escapes": (
        {"inputs": 3, "sampling": [1, 1, 0], "test": [0, 1, 1]},
        {"bayes": "1/2 3/8 5/16 9/32 17/64"},
    ),
    "parities": (
        {"inputs": {"bits": 3}, "size": "distinct", "prior": {"family": "parities"}},
        {"bayes": "7/16 7/16 3/8 1/5 1/20"},
    ),
    "regression": (
        {
            "inputs": 3,
            "labels": [0, 1, 2],
            "guesses": [0, 0.5, 1, 1.5, 2],
            "loss": "quadratic",
            "noise": "1/5",
            "prior": {"012": 2, "210": 1, "111": 1},
        },
        {"bayes": "11/20 1171/2400 10603/24000 87803/210000"},
    ),
    "rising-distinct": (
        {
            "inputs": 5,
            "sampling": [2, 2, 2, 2, 1],
            "size": "distinct",
            "prior": {"00000": 1, "00001": 1},
        },
        {"bayes": "1/18 4/63 3/40 2/21 1/6 null"},
    ),
    "rising-draws": (
        {"inputs": 2, "sampling": [2, 1], "prior": {"00": 1, "01": 1}},
        {"bayes": "1/6 1/3 2/5 4/9 8/17", "gibbs": "1/6 1/3 2/5 4/9 8/17"},
    ),
    "ties-hurt-a-target": (
        {"inputs": 2, "size": "distinct", "truth": "00", "prior": {"00": 1, "01": 1, "10": 1}},
        {"bayes": "0 1/2"},
    ),
    "wrong-prior": (
        {
            "inputs": 4,
            "noise": "1/20",
            "prior": {"family": "thresholds"},
            "truth": {"family": "intervals"},
        },
        {
            "bayes": "1/2 1019/2200 8233/17600 12703891/28160000",
            "gibbs": (
                "1/2 2250894469/4712453900 104145231435752211021792884161835921/2241886796329"
                "83706987814390072631250 3780675247516587238893699324892579591672588276402206"
                "61896492949844033202694559473843519388251448399/8314239332857489833411204337"
                "57751221674835894626088945380544580067420934550469673389949033689000700"
            ),
        },
    ),
}
