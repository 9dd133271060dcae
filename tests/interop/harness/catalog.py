"""Marks functions as cases and finds them in a directory."""

import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from .scene import Scene

T = TypeVar("T")


@dataclass(frozen=True)
class Case:
    name: str
    play: Callable[[Scene], None]


class Family(list[Case]):
    """The cases made from one function."""


def case(function: Callable[[Scene], None]) -> Case:
    """Decorator: the function becomes a case, named after it with dashes."""
    return Case(function.__name__.replace("_", "-"), function)


def case_for_each(variants: Mapping[str, T]) -> Callable[[Callable[[Scene, T], None]], Family]:
    """Decorator: a case for each variant, whose key ends its name and whose value it is given."""

    def decorate(function: Callable[[Scene, T], None]) -> Family:
        def play(value: T, scene: Scene) -> None:
            function(scene, value)

        stem = function.__name__.replace("_", "-")
        return Family(Case(f"{stem}-{key}", partial(play, variants[key])) for key in variants)

    return decorate


def load_cases(directory: Path) -> dict[str, Case]:
    cases: dict[str, Case] = {}
    for path in sorted(directory.glob("*.py")):
        for value in runpy.run_path(str(path)).values():
            for found in value if isinstance(value, Family) else [value]:
                if isinstance(found, Case) and cases.setdefault(found.name, found) is not found:
                    raise ValueError(f"two cases are named {found.name}")
    return cases
