"""The theorems for all sizes: from the record of Lean's last check, or from a check made now.

    python -m otsproof.proofs.lean

checks them afresh, and renews the record.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from otsproof.formats.outputs import write_whole
from otsproof.model.errors import InputError

_PACKAGE = Path(__file__).parents[1]
HOME = _PACKAGE / "lean" if (_PACKAGE / "lean").is_dir() else _PACKAGE.parent / "lean"
"""The folder of the Lean sources: inside the package in a wheel, and beside it in a checkout."""
RECORD = "record.json"


@dataclass(frozen=True)
class Theorem:
    """A theorem that Lean has checked."""

    name: str
    statement: str
    """The formal statement, as Lean prints it."""
    sentence: str
    """The statement's docstring, which no machine checks."""


Theorems = Mapping[str, Theorem]
"""The theorems, by the ids of their claims."""


def sources(home: Path) -> dict[str, str]:
    """The text of each file that a build reads, by its path. Line ends are normalised."""
    paths = [*home.glob("*.lean"), *home.glob("Ots/**/*.lean"), *home.glob("lakefile.toml")]
    paths += home.glob("lean-toolchain")
    return {p.relative_to(home).as_posix(): p.read_text(encoding="utf-8") for p in sorted(paths)}


def sentences(home: Path | None = None) -> dict[str, str]:
    """The docstring of each Lean statement, by the id of its claim."""
    text = ((home or HOME) / "Ots/Statements.lean").read_text(encoding="utf-8")
    documented = re.findall(r"/--(.*?)-/\s*def (\w+)", text, flags=re.DOTALL)
    return {name.replace("_", "-"): " ".join(docstring.split()) for docstring, name in documented}


def copy_sources(files: Mapping[str, str], folder: Path) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def record_of(files: Mapping[str, str], theorems: Theorems) -> dict[str, object]:
    """The theorems, with a hash of them and the sources, so that any edit voids the record."""
    listed = {claim: asdict(theorem) for claim, theorem in theorems.items()}
    digest = sha256(json.dumps([files, listed], sort_keys=True).encode())
    return {"sha256": digest.hexdigest(), "theorems": listed}


def recorded() -> Theorems | None:
    """The theorems of Lean's last check; None if the sources or the record have changed since."""
    try:
        record = json.loads((HOME / RECORD).read_bytes())
        theorems = {claim: Theorem(**entry) for claim, entry in record["theorems"].items()}
        return theorems if record == record_of(sources(HOME), theorems) else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def toolchain() -> str:
    return sources(HOME).get("lean-toolchain", "").strip()


def lake(folder: Path, *arguments: str) -> str:
    """Run Lean's build tool in the folder, and return what it prints. Raises if it fails."""
    if (program := shutil.which("lake")) is None:
        raise InputError(
            "Lean is not installed: there is no `lake` on the path. Install elan "
            "(https://lean-lang.org/install), which fetches the version that lean-toolchain names, "
            f"{toolchain()}, on first use. It takes about 4 GB"
        )
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        printed = (done.stdout + done.stderr).splitlines()
        errors = [line for line in printed if line.startswith("error")] or printed[-10:]
        raise InputError(
            f"`lake {' '.join(arguments)}` failed, so Lean has checked nothing. The proofs are "
            f"for {toolchain()}. It said:\n" + "\n".join(errors[:10])
        )
    return done.stdout


def check_in(folder: Path) -> Theorems:
    """Build the proofs with their audit, replay them in the kernel, and return the theorems."""
    lake(folder, "build")
    lake(folder, "env", "leanchecker", "Ots")
    english, theorems = sentences(folder), {}
    for entry in json.loads(lake(folder, "env", "lean", "Record.lean")):
        claim = entry["theorem"].removeprefix("Ots.").replace("_", "-")
        theorems[claim] = Theorem(entry["theorem"], entry["statement"], english[claim])
    return theorems


def checked_now() -> Theorems:
    """Check the proofs in a scratch folder, so that no earlier build is used and none is left."""
    with TemporaryDirectory(prefix="otsproof-lean-") as scratch:
        copy_sources(sources(HOME), Path(scratch))
        return check_in(Path(scratch))


def renew_record() -> None:
    files, theorems = sources(HOME), checked_now()
    if files != sources(HOME):
        raise InputError("the sources changed during the check")
    text = json.dumps(record_of(files, theorems), indent=1, ensure_ascii=False, sort_keys=True)
    write_whole(HOME / RECORD, text + "\n")


if __name__ == "__main__":
    try:
        renew_record()
    except InputError as error:
        sys.exit(str(error))
