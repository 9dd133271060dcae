"""The ratios that have targets, as an SVG bar chart on a logarithmic scale."""

import math
from html import escape

from .results import Ratio

WIDTH, LEFT, RIGHT, TOP, PITCH = 860, 290, 170, 64, 20
MET, MISSED, INK, GRID = "#2b7bba", "#d9730d", "#24292f", "#d0d7de"


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def _rect(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw(ratios: list[Ratio]) -> str:
    bars = [(ratio, ratio.target) for ratio in ratios if ratio.target and not ratio.scaling]
    powers = [math.log2(value) for ratio, target in bars for value in (ratio.ratio, target)]
    low, high = math.floor(min([0, *powers])), math.ceil(max([1, *powers]))
    bottom = TOP + PITCH * len(bars)

    def x_of(value: float) -> float:
        return LEFT + (math.log2(value) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    parts = [
        _rect(0, 0, WIDTH, bottom + 12, "white"),
        _text(12, 22, "weft against the best peer: to the right of 1x is better"),
    ]
    for x, width, colour, label in ((500, 12, MET, "target met"), (610, 12, MISSED, "missed")):
        parts += [_rect(x, 12, width, 12, colour), _text(x + 18, 22, label)]
    parts += [_rect(705, 9, 2, 18, INK), _text(713, 22, "target")]
    for value in (2.0**power for power in range(low, high + 1)):
        parts.append(_rect(x_of(value), TOP - 4, 1, bottom - TOP + 4, GRID))
        parts.append(_text(x_of(value), TOP - 10, f"{value:g}x", "middle"))
    for index, (ratio, target) in enumerate(bars):
        y = TOP + PITCH * index
        start, end = sorted((x_of(1), x_of(ratio.ratio)))
        parts += [
            _text(LEFT - 10, y + 13, f"{ratio.row.key}, {ratio.interface}, {ratio.metric}", "end"),
            _rect(start, y + 3, end - start, 12, MISSED if ratio.missed else MET),
            _rect(x_of(target) - 1, y, 2, 18, INK),
            _text(WIDTH - RIGHT + 12, y + 13, f"{ratio.ratio:.2f}x {ratio.peer}"),
        ]
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 12}" '
        f'font-family="sans-serif" font-size="13" fill="{INK}">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])
