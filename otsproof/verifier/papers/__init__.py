"""Certificates for the papers' claims. The kernel works without this folder.

Each claim is a short function. Nothing checks that it runs the right checks for the sentence that
it returns, so read it.
"""

from ..kernel import Check
from . import coupling, retired, witnesses

CLAIMS: dict[str, Check] = coupling.CLAIMS | witnesses.CLAIMS | retired.CLAIMS
