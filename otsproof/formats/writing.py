"""From a model back to the keys of a problem file."""

from collections.abc import Iterable
from math import gcd

from otsproof.formats.data import implied_keys, keys_of_data
from otsproof.formats.families import FAMILIES
from otsproof.formats.shapes import Json
from otsproof.model.alphabets import Alphabet
from otsproof.model.core import Model
from otsproof.model.errors import InputError
from otsproof.model.numbers import Matrix, Num, integers, plain
from otsproof.model.priors import Prior, Radial, Target, even_noise, evenly, identity
from otsproof.model.rows import Data, Rows


def keys_of(model: Model) -> Json:
    """The keys that differ from their defaults. Distributions become whole weights."""
    if model.sampler is not None:
        raise InputError("a problem file cannot describe an adaptive sampler")
    if isinstance(model.inputs, Rows):
        return _keys_of_table(model, model.inputs.data)
    keys: Json = {"inputs": model.inputs.written()}
    if model.labels.written() != 2:
        keys["labels"] = model.labels.written()
    return keys | _settings(model)


def _keys_of_table(model: Model, data: Data) -> Json:
    if model.nature != data.target:
        raise InputError("a problem file cannot give a table other labels than its own")
    keys = _settings(model.but(truth=None))
    if model.truth is None:
        keys.pop("prior", None)
    elif data.counts is not None:
        uniform = isinstance(model.prior, Radial) and model.prior.uniform
        keys["prior"] = "uniform" if uniform else prior_keys(model.prior, model.labels)
    own = {"size": model.size, "test": keys.get("test", "ots")}
    own["sampling"] = whole_weights(model.sampling)
    for key, implied in implied_keys(data).items():
        keys[key] = own[key]
        if own[key] == (whole_weights(implied) if key == "sampling" else implied):
            del keys[key]
    return keys | {"data": keys_of_data(data)}


def _settings(model: Model) -> Json:
    keys: Json = {}
    if model.guesses != model.labels:
        keys["guesses"] = model.guesses.written()
    if not model.uniform_sampling:
        keys["sampling"] = whole_weights(model.sampling)
    if model.test != "ots":
        keys["test"] = model.test if isinstance(model.test, str) else whole_weights(model.test)
    if any(channel != identity(model.r) for channel in model.channels):
        keys["noise"] = _noise(model)
    if model.loss.name != "zero-one":
        keys["loss"] = model.loss.name or _matrix(model.loss.matrix)
    if model.size != "draws":
        keys["size"] = model.size
    if model.ties != "split":
        keys["ties"] = (
            model.ties if isinstance(model.ties, str) else model.guesses.written_word(model.ties)
        )
    uniform = isinstance(model.prior, Radial) and model.prior.uniform
    if model.hypotheses:
        keys["hypotheses"] = list(map(model.labels.written_word, model.hypotheses))
    if not (model.prior == evenly(model.hypotheses) if model.hypotheses else uniform):
        keys["prior"] = "uniform" if uniform else prior_keys(model.prior, model.labels)
    if model.truth is not None:
        keys["truth"] = prior_keys(model.truth, model.labels)
    return keys


def whole_weights(values: Iterable[Num]) -> list[int | str]:
    weights, _ = integers(values)
    common = gcd(*weights)
    return [plain(weight // common) for weight in weights]


def _matrix(matrix: Matrix) -> list[list[int | str]]:
    return [list(map(plain, row)) for row in matrix]


def _noise(model: Model) -> object:
    noise, r = model.noise or (), model.r
    if not model.uniform_noise:
        return list(map(_matrix, noise))
    rate = 1 - noise[0][0][0]
    return plain(rate) if noise[0] == even_noise(rate, r) else _matrix(noise[0])


def prior_keys(prior: Prior, labels: Alphabet) -> object:
    """A family's keys, or else a table of words and weights, or else a list of entries."""
    for name, family in FAMILIES.items():
        if (keys := family.write(prior)) is not None:
            return {"family": name} | keys
    chances = prior.listed().merged()
    targets = [labels.written_word(f) if isinstance(f, bytes) else _matrix(f) for f in chances]
    pairs = list(zip(targets, whole_weights(chances.values()), strict=True))
    if all(isinstance(target, str) for target in targets):
        return dict(pairs)
    return [{"weight": weight, "target": target} for target, weight in pairs]


def spell_target(labels: Alphabet, target: Target) -> str:
    if isinstance(target, bytes):
        return labels.spell(target)
    return " ".join(
        labels.names[row.index(1)] if 1 in row else f"({', '.join(str(plain(p)) for p in row)})"
        for row in target
    )
