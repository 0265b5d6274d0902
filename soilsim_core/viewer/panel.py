"""Write the text, legends and values of the side panel. Text is escaped, since it may be a user's."""

from collections.abc import Iterable
from html import escape
from typing import Any

from ..drawing import shading
from ..drawing.layers import CUT_AND_FILL, Layer
from ..drawing.shading import Colour

_BLOCK = "padding: 0.3em 0.9em 0.6em; font-size: 0.85em; overflow-wrap: anywhere"


def set_value(control: Any, value: object) -> None:
    """mypy takes the `value` of viser's controls for read-only, since its setter stands apart."""
    control.value = value


def paragraph(text: str, colour: Colour | None = None) -> str:
    """Empty, if the text is."""
    printable = text.encode(errors="replace").decode()  # a file's name may hold any bytes
    style = f"{_BLOCK}; white-space: pre-line" + (f"; color: {_css(colour)}" if colour else "")
    return text and f'<div style="{style}">{escape(printable)}</div>'


def legend(layer: Layer | None, strata: int) -> str:
    """With no layer, of the soil's own colours."""
    layered = [(f"stratum {number}", shading.stratum_colour(number)) for number in range(1, strata + 1)]
    if layer is None:
        soils = ("untouched", shading.UNTOUCHED), ("cut", shading.SHALLOW_CUT), ("loose", shading.LOOSE)
        return _swatches([*soils, ("compacted", shading.COMPACTED), *layered])
    if layer.name == "material":
        return _swatches([("top soil", shading.UNTOUCHED), *layered])
    low, high = f"{layer.low:,.2f}", f"{layer.high:,.2f} {layer.unit}"
    if layer.name == CUT_AND_FILL:
        low, high = f"fill {-layer.low:,.2f} m", f"cut {layer.high:,.2f} m"
    ramp = f"linear-gradient(to right, {', '.join(map(_css, layer.palette))})"
    return (
        f'<div style="{_BLOCK}"><div style="height: 0.9em; background: {ramp}"></div>'
        f'<span>{low}</span><span style="float: right">{escape(high)}</span></div>'
    )


def _swatches(entries: Iterable[tuple[str, Colour]]) -> str:
    spans = (
        f'<span style="white-space: nowrap"><span style="color: {_css(colour)}">■</span> {name}</span>'
        for name, colour in entries
    )
    return f'<div style="{_BLOCK}">{"&ensp;".join(spans)}</div>'


def _css(colour: Colour) -> str:
    return f"rgb({', '.join(str(round(255 * channel)) for channel in colour)})"
