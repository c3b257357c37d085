"""Calls the Python of a promptfoo configuration in promptfoo's ways, within specprobe's worker."""

from __future__ import annotations

import functools
import inspect
import os
import re
from pathlib import Path
from typing import Any, Callable

from __main__ import describe, event_loop, load_module  # type: ignore[attr-defined]


@functools.lru_cache(maxsize=4096)
def compiled(code: str) -> Callable[..., Any]:
    """One line is an expression. Several lines are the body of a function."""
    body = re.sub(r"(?m)^", "    ", code if "\n" in code else f"return {code}")
    scope: dict[str, Any] = {}
    exec(compile(f"import json\ndef main(output, context):\n{body}\n", "<assertion>", "exec"), scope)
    return scope["main"]  # type: ignore[no-any-return]


class Watched(dict):  # type: ignore[type-arg]
    """A part of a context that notes in `wanted` each of its withheld fields that a script asks for."""

    def __init__(self, fields: dict[str, Any], wanted: list[str]) -> None:
        super().__init__(fields)
        self.wanted = wanted
        self.withheld: dict[str, str] = {}

    def __contains__(self, key: object) -> bool:
        if key in self.withheld and not super().__contains__(key):
            self.wanted.append(self.withheld[str(key)])
        return super().__contains__(key)

    def __missing__(self, key: str) -> Any:
        self.get(key)
        raise KeyError(key)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain dictionary."""
        return dict, (dict(self),)


def watch_withheld(arguments: list[Any]) -> list[str]:
    """Returns a list that gains the path of each withheld field that a script reads. Such a script gets no verdict."""
    wanted: list[str] = []
    context = arguments[1] if len(arguments) > 1 else None
    for path in context.pop("$withheld", []) if isinstance(context, dict) else []:
        holder: Any = arguments
        for key in [1, *path[:-1]]:
            if not isinstance(holder[key], Watched):
                holder[key] = Watched(holder[key], wanted)
            holder = holder[key]
        holder.withheld[path[-1]] = ".".join(path)
    return wanted


def call(request: dict[str, Any]) -> Any:
    """What the code raises is a result. What keeps it from running at all is an error."""
    os.environ.update(request["env"])
    if "code" in request:
        function = compiled(request["code"])
    else:
        module = load_module(Path(os.path.abspath(request["file"])), Path.cwd())
        function = functools.reduce(getattr, request["function"].split("."), module)
    arguments = request["arguments"]
    wanted = watch_withheld(arguments)
    try:
        result = function(*arguments)
        return {"returned": event_loop().run_until_complete(result) if inspect.isawaitable(result) else result}
    except ImportError:
        raise
    except Exception as error:
        return {"threw": describe(error)}
    finally:
        if wanted:
            raise LookupError(f"context.{wanted[0]} is not available in specprobe")
