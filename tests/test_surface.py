"""The public surface, pinned in surface.txt. A release may add lines, and never change one."""

import dataclasses
import importlib
import inspect
import re
from pathlib import Path

from pydantic import BaseModel

import ludolog
from ludolog.server import create_app

MODULES = (
    "ludolog",
    "ludolog.rules",
    "ludolog.testing",
    "ludolog.bots",
    "ludolog.server",
    "ludolog.rl",
)
#: These come from other calls, so their constructors are not offered.
HANDLES = (ludolog.Position, ludolog.Store, ludolog.Game, ludolog.Seat)


def parameters(function):
    signature = inspect.signature(function)
    bare = [
        one.replace(annotation=one.empty, default=one.default if one.default is one.empty else ...)
        for one in signature.parameters.values()
        if one.name != "self"
    ]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=")


def members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("ludolog")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    for name in sorted(name for name in names if not name.startswith(("_", "model_"))):
        member = getattr(cls, name, None)
        yield name + (parameters(member) if inspect.isroutine(member) else "")


def python_names():
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            is_ours = inspect.isclass(value) and value.__module__.startswith("ludolog")
            built = is_ours and value not in HANDLES and not issubclass(value, BaseModel)
            built = built and ("__init__" in vars(value) or dataclasses.is_dataclass(value))
            yield path + (parameters(value) if built or inspect.isfunction(value) else "")
            if is_ours:
                yield from (f"{path}.{member}" for member in members(value))


def commands():
    from cli.generate import commands

    for name, command in commands().items():
        arguments = [one.metavar for one in command.params if one.param_type_name == "argument"]
        yield " ".join(["ludolog", name, *arguments])
        for one in command.params:
            if one.param_type_name == "option":
                yield from (f"ludolog {name} {flag}" for flag in one.opts)


def routes():
    with ludolog.open(":memory:") as store:
        document = create_app(store, token="host").openapi()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield (route := f"{method.upper()} {path}")
            given = [one for one in operation.get("parameters", ()) if one["in"] != "path"]
            yield from (f"{route} {one['in']}:{one['name']}" for one in given)
    for name, schema in document["components"]["schemas"].items():
        yield from (f"JSON {name}.{key}" for key in schema.get("properties", ()))


def surface():
    return [*python_names(), *commands(), *routes()]


def extends(now, released):
    """Is this the released line, with at most some optional keyword-only arguments added?"""
    if now == released:
        return True
    if not (released.endswith(")") and now.startswith(released[:-1])):
        return False
    added = now[len(released) - 1 : -1].removeprefix(", ").split(", ")
    if "*" not in released and added.pop(0) != "*":
        return False
    return all(re.fullmatch(r"\w+=", one) for one in added)


def test_only_optional_keywords_extend_a_signature():
    assert extends("f(a, *, b=)", "f(a)") and extends("f(*, a=, b=)", "f(*, a=)")
    assert extends("f(*, a=)", "f()")
    for changed in ("f(a, b=)", "f(a, *, b)", "f(ab)", "f(a=)", "f()", "g(a)"):
        assert not extends(changed, "f(a)")


def test_the_public_surface_is_the_pinned_one():
    pinned = set(Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines())
    now = set(surface())
    lost = [line for line in pinned - now if not any(extends(one, line) for one in now)]
    assert sorted(lost) == [], "these were released, and must keep working"
    assert sorted(now - pinned) == [], "pin these if they are meant to be public"
