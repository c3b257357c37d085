"""Loads a user's functions and answers specprobe's calls to them. It needs only the standard library of Python 3.8."""

from __future__ import annotations

import sys

# A file in the current folder must not shadow a module that this script imports.
sys.path[:] = [folder for folder in sys.path if folder]

import functools
import importlib.machinery
import importlib.util
import inspect
import json
import os
import time
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, AsyncIterator, BinaryIO, Callable

functions: list[tuple[Callable[..., Any], int]] = []
own_folders: list[str] = []


def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps standard input and output for the calls. All other code reads nothing, and prints to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    return requests, replies


def is_own(file: str) -> bool:
    return file.startswith(tuple(own_folders)) and "site-packages" not in file


def cache_only_libraries() -> None:
    """Python takes cached code for current if its source was edited in the same second and kept its length."""
    loader: Any = importlib.machinery.SourceFileLoader
    write = loader.set_data
    loader.set_data = lambda self, *rest, **named: None if is_own(self.path) else write(self, *rest, **named)


@functools.lru_cache(maxsize=None)
def load_module(file: Path, root: Path) -> ModuleType:
    top = file.parent
    while (top / "__init__.py").is_file() and top != top.parent and top.name.isidentifier():
        top = top.parent
    sys.path[:0] = [str(top), str(root)]
    sys.path += [str(file.parent), str(root / "src")]
    sys.argv = [str(file)]
    own_folders.extend([str(top), str(root)])
    if top != file.parent and file.suffix == ".py":
        return importlib.import_module(".".join(file.relative_to(top).with_suffix("").parts))
    name = file.stem if file.stem not in sys.modules else f"_{file.stem}_{len(sys.modules)}"
    loader = importlib.machinery.SourceFileLoader(name, str(file))
    spec: Any = importlib.util.spec_from_file_location(name, file, loader=loader)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def count_arguments(function: Callable[..., Any], name: str, most: int) -> int:
    """Returns how many of the arguments a function takes. It may leave out the later ones."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        return most
    for count in range(most, 0, -1):
        try:
            signature.bind(*range(count))
            return count
        except TypeError:
            pass
    raise TypeError(f"{name}{signature} cannot be called with {most} positional argument{'s' * (most > 1)}")


def load(greeting: dict[str, Any]) -> None:
    if sys.prefix != sys.base_prefix:
        os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
    cache_only_libraries()
    if "source" in greeting:
        scope: dict[str, Any] = {}
        exec(greeting["source"], scope)
        functions.append((scope["call"], 1))
    for wanted in greeting["functions"]:
        module = load_module(Path(os.path.abspath(wanted["file"])), Path(os.path.abspath(greeting["root"])))
        function: Any = functools.reduce(getattr, wanted["name"].split("."), module)
        functions.append((function, count_arguments(function, wanted["name"], greeting["arguments"])))
        if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
            event_loop()


@functools.lru_cache(maxsize=None)
def event_loop() -> Any:
    """One loop serves every call, since a client that is kept between calls is bound to it."""
    import asyncio

    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    return loop


async def gathered(pieces: AsyncIterator[Any]) -> str:
    return "".join([piece async for piece in pieces])


def call(request: list[Any]) -> Any:
    function, count = functions[request[0]]
    result = function(*request[1][:count])
    if inspect.isawaitable(result):
        result = event_loop().run_until_complete(result)
    if inspect.isasyncgen(result):
        return event_loop().run_until_complete(gathered(result))
    return "".join(result) if inspect.isgenerator(result) else result


def plain(value: Any) -> Any:
    """Turns the objects of pydantic, NumPy and the standard library into what JSON can hold."""
    import decimal, enum, uuid

    for method in ("model_dump", "tolist", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    if isinstance(value, (set, frozenset)):
        return list(value)
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, decimal.Decimal):
        return float(value)
    if isinstance(value, (uuid.UUID, os.PathLike)):
        return str(value)
    raise TypeError(f"the result holds a value of type {type(value).__name__}, which is not JSON")


encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=plain).encode


def describe(error: BaseException) -> str:
    """Returns the line that ends a traceback, and the last place in the user's own code."""
    text = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if is_own(frame.filename)]
    return f"{text} ({os.path.basename(own[-1].filename)}:{own[-1].lineno})" if own else text


def answer(handle: Callable[[Any], Any], line: bytes) -> bytes:
    try:
        return encode({"value": handle(json.loads(line))}).encode()
    except BaseException as error:
        return encode({"error": describe(error)}).encode(errors="replace")


def serve(requests: BinaryIO, replies: BinaryIO) -> bool:
    """Returns whether it was asked to exit."""
    process = os.getpid()
    for number, line in enumerate(requests):
        if not line.strip():
            return True
        reply = answer(call if number else load, line)
        # If the function forked, the child process must not answer too.
        if os.getpid() != process:
            os._exit(0)
        try:
            replies.write(b"\n\x1e" + reply + b"\n")
            replies.flush()
        except OSError:
            break
    return False


if not serve(*take_streams()):
    time.sleep(1)
    os._exit(1)
