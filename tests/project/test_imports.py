"""Libraries that only one module may know of."""

import re
from pathlib import Path

import otsproof


def test_one_module_imports_gmpy2():
    package = Path(otsproof.__file__).parent
    imports = re.compile(r"^\s*(from|import) gmpy2", re.M)
    found = [path for path in package.rglob("*.py") if imports.search(path.read_text("utf-8"))]
    assert found == [package / "model" / "gmp.py"]
