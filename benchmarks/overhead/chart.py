"""The headline scenarios as an SVG dot plot on a logarithmic axis."""

from math import ceil, floor, log10
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from benchmarks.overhead.contenders import FLOOR, OFFICIAL, OURS, PEERS
from benchmarks.overhead.results import Run
from benchmarks.overhead.targets import headline_scenarios

_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 860, 200, 820, 96, 20
_INK, _FAINT = "#1f2328", "#d8dee4"
_OTHERS = "other peers"
# A shape and a colour each, so that the chart also reads without colour. Later marks are drawn over earlier ones.
_MARKS = {
    _OTHERS: {"d": "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "fill": "none", "stroke": "#6e7781"},
    OFFICIAL: {"d": "M0-5L5 0L0 5L-5 0Z", "fill": "#d55e00"},
    OURS: {"d": "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "fill": "#0072b2"},
    FLOOR: {"d": "M0-8V8", "stroke": _INK},
}


def svg(run: Run) -> str:
    scenarios = [scenario for scenario in headline_scenarios() if scenario in run.scenarios()]
    points = [
        (row, mark, value)
        for row, scenario in enumerate(scenarios)
        for mark in _MARKS
        for name in ([peer for peer in PEERS if peer != OFFICIAL] if mark == _OTHERS else [mark])
        if (value := run.value(name, scenario)) is not None and value > 0
    ]
    values = [value for _, _, value in points]
    lowest, highest = floor(log10(min(values))), ceil(log10(max(values) + 1))

    def x(value: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (log10(value) - lowest) / (highest - lowest)

    bottom = _TOP + _ROW * len(scenarios)
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {_WIDTH} {bottom + 24}", role="img")
    root.attrib |= {"font-family": "system-ui, sans-serif", "font-size": "12", "fill": _INK}
    title = SubElement(root, "title").text = "CPU time added to one call (log scale, left is better)"
    _add(root, "rect", width="100%", height="100%", fill="#fff")
    _add(root, "text", x=16, y=26, font_size=16, font_weight=600).text = title
    for index, mark in enumerate((OURS, FLOOR, OFFICIAL, _OTHERS)):
        _mark(root, mark, 22 + 110 * index, 48)
        _add(root, "text", x=34 + 110 * index, y=52).text = mark
    for row, scenario in enumerate(scenarios):
        y = _TOP + _ROW * row
        if row % 2 == 0:
            _add(root, "rect", x=8, y=y - _ROW / 2, width=_WIDTH - 16, height=_ROW, fill="#f6f8fa")
        _add(root, "text", x=16, y=y + 4).text = scenario
    for power in range(lowest, highest + 1):
        label = f"{10**power} µs" if power < 3 else f"{10 ** (power - 3):,} ms"
        _add(root, "path", d=f"M{x(10**power):.1f} {_TOP - _ROW / 2}V{bottom - _ROW / 2}", stroke=_FAINT)
        for y in (_TOP - 16, bottom + 8):
            _add(root, "text", x=f"{x(10**power):.1f}", y=y, text_anchor="middle").text = label
    for row, mark, value in points:
        _mark(root, mark, x(value), _TOP + _ROW * row)
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})


def _mark(parent: Element, mark: str, x: float, y: float) -> None:
    _add(parent, "path", transform=f"translate({x:.1f} {y})", stroke_width=1.5, **_MARKS[mark])
