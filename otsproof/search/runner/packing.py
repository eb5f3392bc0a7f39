"""Jobs as bytes, such that a worker runs the code and state that the caller has."""

import dis
import io
import pickle
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from types import CodeType, FunctionType, ModuleType

import cloudpickle


class _ForFork(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, shared: Mapping[int, object]) -> None:
        super().__init__(file)
        self.shared = shared

    def persistent_id(self, value: object) -> int | None:
        return id(value) if id(value) in self.shared else None


def for_fork(value: object, shared: Mapping[int, object]) -> bytes:
    """Pickle for a fork, which already has the caller's modules and the `shared` objects."""
    _ForFork(file := io.BytesIO(), shared).dump(value)
    return file.getvalue()


class Unpickler(pickle.Unpickler):
    def __init__(self, payload: bytes, shared: Mapping[int, object]) -> None:
        super().__init__(io.BytesIO(payload))
        self.shared = shared

    def persistent_load(self, key: int) -> object:
        return self.shared[key]


class _ByValue(cloudpickle.Pickler):  # type: ignore[misc]
    """Refuses whatever would make the worker import one of the user's modules from its file."""

    def __init__(self, file: io.BytesIO, modules: Mapping[str, ModuleType]) -> None:
        super().__init__(file)
        self.modules = modules

    def reducer_override(self, value: object) -> object:
        home = getattr(value, "__module__", None)
        if isinstance(value, FunctionType) and home in (*self.modules, "__main__"):
            for name in _imports(value.__code__):
                if name in self.modules:
                    raise pickle.PicklingError(f"{value.__name__} imports {name} when it is called")
        elif callable(value) and not isinstance(value, type) and home in self.modules:
            reduced = value.__reduce_ex__(pickle.HIGHEST_PROTOCOL)
            if isinstance(reduced, str):
                raise pickle.PicklingError(f"{home}.{reduced} can be sent only by its name")
        return super().reducer_override(value)


def _imports(code: CodeType) -> Iterator[str]:
    """The modules that a function imports when it is called; a relative import may be any."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, step in zip(steps, steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            yield from list(sys.modules) if level.argval else [step.argval]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _imports(constant)


def _users_modules() -> dict[str, ModuleType]:
    """The loaded modules that are part of neither Python, an installed package nor otsproof."""
    installed = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
    found = {}
    for name, module in list(sys.modules.items()):
        if type(module) is not ModuleType or name.partition(".")[0] in ("otsproof", "__main__"):
            continue
        file = vars(module).get("__file__") or ""
        if module.__name__ == name and file.endswith(".py") and not file.startswith(installed):
            found[name] = module
    return found


def for_new_interpreter(value: object) -> bytes:
    """Pickle the user's own modules by value, as they stand now, and libraries by name."""
    modules = _users_modules()
    with ExitStack() as registered:
        for name in modules.keys() - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(modules[name])
            registered.callback(cloudpickle.unregister_pickle_by_value, modules[name])
        _ByValue(file := io.BytesIO(), modules).dump(value)
    return file.getvalue()
