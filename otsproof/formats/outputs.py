"""Writing files: each set of them whole or not at all, and refusing in advance what would fail."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from otsproof.formats.files import FilePath
from otsproof.model.errors import InputError

MAX_LINKS = 40


def write_whole(path: FilePath, content: str | bytes) -> None:
    """Write a file so that an interruption or a full disk leaves the old one as it was."""
    check_writable(path)
    write_together({Path(path): content.encode() if isinstance(content, str) else content})


def write_together(files: Mapping[Path, bytes]) -> None:
    """Write all these files, making their folders. After any failure, all are as they were."""
    streams = {path: content for path, content in files.items() if is_stream(path)}
    with ExitStack() as new_folders:
        with ExitStack() as scratch_folders, ExitStack() as undo:
            drafts = []
            for path in (path for path in files if path not in streams):
                with _writing(path):
                    target = Path(os.path.realpath(path))
                    for folder in missing_folders(target):
                        folder.mkdir()
                        new_folders.callback(_remove_if_empty, folder)
                    scratch = Path(scratch_folders.enter_context(_scratch_in(target.parent)))
                    (scratch / "new").write_bytes(files[path])
                    if target.exists():
                        shutil.copy2(target, scratch / "old")
                        shutil.copymode(target, scratch / "new")
                    drafts.append((path, target, scratch))
            for path, content in streams.items():
                with _writing(path):
                    _write_stream(path, content)
            for path, target, scratch in drafts:
                with _writing(path):
                    undo.callback(_restore, target, scratch)
                    (scratch / "new").replace(target)
            undo.pop_all()
        new_folders.pop_all()


def check_writable(path: FilePath, make_folders: bool = False) -> None:
    """Refuse a file that plainly cannot be written. No file is changed."""
    name = os.fspath(path)
    if not name or "\0" in name:
        raise InputError(f"{name!r} cannot be written: that is no file's name")
    with _writing(path):
        if (number := descriptor_of(path)) is not None:
            os.write(number, b"")
        elif name.endswith(("/", os.sep)) or os.path.isdir(path):
            raise InputError(f"{path}: cannot be written: it is a folder")
        elif _exists(path) and not os.access(path, os.W_OK):
            raise InputError(f"{path}: cannot be written: it is read-only")
        elif not is_stream(path):
            target = Path(os.path.realpath(path))
            missing = missing_folders(target)
            if missing and not make_folders:
                raise InputError(f"{path}: cannot be written: no such folder")
            _scratch_in((missing[0] if missing else target).parent).cleanup()


def missing_folders(path: Path) -> list[Path]:
    """The folders above a file that do not exist yet, outermost first."""
    return [folder for folder in reversed(path.parents) if not folder.exists()]


def descriptor_of(path: FilePath) -> int | None:
    """The open file descriptor that a name such as /dev/stdout or /dev/fd/3 stands for."""
    link = Path(path)
    for _ in range(MAX_LINKS):
        if link.name.isdecimal() and os.path.realpath(link.parent) == os.path.realpath("/dev/fd"):
            return int(link.name)
        if not os.path.islink(link):
            break
        link = link.parent / link.readlink()
    return None


def is_stream(path: FilePath) -> bool:
    """Whether this is a descriptor, a pipe or a device, which is written to and never replaced."""
    if descriptor_of(path) is not None:
        return True
    try:
        mode = os.stat(path).st_mode
    except OSError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def _write_stream(path: Path, content: bytes) -> None:
    number = descriptor_of(path)
    if number is None:
        path.write_bytes(content)
        return
    sys.stdout.flush()
    try:
        # Opening the name again would empty a file that the shell has redirected it to.
        with open(number, "wb", closefd=False) as stream:
            stream.write(content)
    except BrokenPipeError:
        if number != 1:  # the reader of standard output may leave early, as `head` does
            raise


def _exists(path: FilePath) -> bool:
    """Unlike `Path.exists`, this raises for a loop of links, or a file in place of a folder."""
    try:
        os.stat(path)
    except FileNotFoundError:
        return False
    return True


def _scratch_in(folder: Path) -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix=".otsproof-", dir=folder)


def _restore(target: Path, scratch: Path) -> None:
    if (scratch / "new").exists():  # the target was never replaced
        return
    if (scratch / "old").exists():
        (scratch / "old").replace(target)
    else:
        target.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _writing(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None
