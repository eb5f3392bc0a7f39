"""Check otsproof certificates, with the standard library alone.

    python -I -S THIS_FOLDER CERTIFICATE.json ...

A certificate holds a statement and a proof. The verifier rebuilds from the definitions what the
statement requires, checks that in exact arithmetic, and says in words what was shown. From the
proof it takes only choices, never a table or a polynomial's value. No file below imports a later
one:

reading      the errors, the limits, and JSON's parts as checked values
polynomials  exact sums and products
terms        a statement as data, and its printer
designs      how training sets and test pairs are drawn; the one stream of training sets
values       the values of terms: numbers, names, sequences and tables
model        a problem, and its joint table
classes      a class: its VC dimension, its one-inclusion graphs, and its minimax cost
merging      when the order, or the repeats, of a training set may be summed
learners     each kind of learner, and its cost
variables    random variables, and the outcomes of the experiment
parsing      from text to terms; definitions, with those of prelude.txt
coins        each way for a term's draws to fall
powers       sums of powers of m, and the rule for their signs
evaluation   the interpreter: the value of a term in a problem
problems     a problem, read and put in words
rules        the inference rules, and the steps of a proof
simplices    the rule for polynomials on a product of simplices, and its steps
holes        the sampling, the test, the noise or a target as a hole; terms as polynomials
sizes        terms at every size, from the sets of inputs that are seen
ratios       piecewise rational functions on simplices
prices       the price of a learner that reads only the posterior; a claim, in its costs
every_n      the rules for every number of inputs
kernel       the kinds of statement: counterexamples, conjectures and minimax values
papers/      certificates for the papers' claims; all else works without this folder
files        a certificate, and its file
command      the command line

The format is documented in docs/certificates.md.
"""

from .command import main
from .files import FORMAT, VERSION, verify, verify_file
from .parsing import read_statement
from .polynomials import Poly, dot
from .problems import read_problem
from .reading import MAX_WORK, Budget, NotLinear, Rejected, Undefined, Unreadable
from .rules import ProofChecker, holds

__all__ = [
    "FORMAT",
    "MAX_WORK",
    "VERSION",
    "Budget",
    "NotLinear",
    "Poly",
    "ProofChecker",
    "Rejected",
    "Undefined",
    "Unreadable",
    "dot",
    "holds",
    "main",
    "read_problem",
    "read_statement",
    "verify",
    "verify_file",
]
