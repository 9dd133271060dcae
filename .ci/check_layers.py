#!/usr/bin/python3
"""Checks that includes point down the layers, and that programs see only the public headers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The directories of src/, from the top. Those on one row may not include each other.
LAYERS = [
    ["websocket", "sse", "addons"],
    ["client"],
    ["chain"],
    ["cache"],
    ["connection"],
    ["http1", "http2"],
    ["net"],
    ["http"],
    ["call"],
    ["loop"],
    ["base"],
]
ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def part_of(path: Path) -> str:
    """The part of the tree that holds a file, such as "abi" or "src/http"."""
    names = path.relative_to(ROOT).parts
    return "/".join(names[:2]) if names[0] == "src" else names[0]


def visible_parts() -> dict[str, set[str]]:
    """For each part, the others that it may include."""
    visible = {"abi": set(), "examples": {"abi"}, "src/cli": {"abi"}}
    below = {"abi"}
    for row in reversed(LAYERS):
        parts = {f"src/{name}" for name in row}
        visible |= dict.fromkeys(parts, below)
        below = below | parts
    return visible


def includes(path: Path) -> Iterator[tuple[int, Path]]:
    """The project's files that `path` includes, each with its line number."""
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if match := INCLUDE.match(line):
            for directory in (path.parent, ROOT / "abi", ROOT / "src", ROOT / "tests"):
                if (directory / match[1]).is_file():
                    yield number, (directory / match[1]).resolve()
                    break


def violations() -> Iterator[str]:
    visible = visible_parts()
    for top in ("abi", "examples", "src"):
        for path in sorted((ROOT / top).rglob("*.[ch]")):
            part, name = part_of(path), path.relative_to(ROOT)
            if part not in visible:
                yield f"{name}: {part} is in no layer"
                continue
            for number, header in includes(path):
                if part_of(header) not in visible[part] | {part}:
                    yield f"{name}:{number}: {part} may not include {header.relative_to(ROOT)}"


if __name__ == "__main__":
    sys.exit("\n".join(violations()) or None)
