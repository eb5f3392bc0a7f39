"""The keys of a design that contradict each other, or leave no exact answer together."""

from otsproof.formats.schema import Json
from otsproof.formats.values import ValueReader
from otsproof.model.core import Model
from otsproof.model.errors import InputError, at
from otsproof.model.numbers import is_formula
from otsproof.model.priors import ClassConditional, Dirichlet, Mixture, own_sampling


def check_design(reader: ValueReader, model: Model, keys: Json) -> None:
    """Raise an error that names both keys, if two do not go together."""
    if model.test_labels and model.test != "iid":
        raise InputError(
            'test_labels needs test = "iid": the test input is drawn for its label, by the target'
        )
    if "query" in keys and model.size != "draws":
        raise InputError(f'query and size = "{model.size}" both say which inputs are drawn')
    for key, prior in (("prior", model.prior), ("truth", model.truth)):
        with at(key):
            if isinstance(prior, Dirichlet):
                _check_continuous(model, prior, keys)
            elif isinstance(prior, Mixture) and prior.has_samplings:
                _check_own_samplings(reader, model, prior)


def _check_continuous(model: Model, prior: Dirichlet, keys: Json) -> None:
    """A Dirichlet law has exact answers only where probabilities are polynomials in its target."""
    for key, noise in (("noise", model.noise), ("test_noise", model.test_noise)):
        if noise is not None:
            raise InputError(f"a Dirichlet prior takes no {key}; its labels are random as is")
    if isinstance(prior, ClassConditional):
        if "query" in keys:
            raise InputError("the family class-conditional draws the inputs, so it takes no query")
        if model.test != "iid":
            raise InputError('the family class-conditional needs test = "iid"')
        if prior is model.nature and "sampling" in keys and model.prior.has_samplings:
            raise InputError("the family class-conditional draws the inputs, so drop sampling")
    elif model.test_labels or model.size == "per-class":
        other = "test_labels" if model.test_labels else 'size = "per-class"'
        raise InputError(
            f"the family dirichlet has no exact P(x | y), which {other} draws from; "
            'the family "class-conditional" has'
        )


def _check_own_samplings(reader: ValueReader, model: Model, prior: Mixture) -> None:
    """Where runs are discarded, a target's sampling must have one support for all parameters."""
    if model.test == "ots" or model.size == "distinct":
        other = 'test = "ots"' if model.test == "ots" else 'size = "distinct"'
        for target in prior.targets:
            for chance in filter(is_formula, own_sampling(target) or ()):
                reader.check_sign(chance, f"under {other}, a target's sampling weight", strict=True)
