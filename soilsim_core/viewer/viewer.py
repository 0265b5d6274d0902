"""`Viewer`: show a simulator or a fleet in a web browser, with a choice of layers."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING

from .._support.arguments import instance, number
from ..drawing.layers import CUT_AND_FILL, LAYERS, SOIL, Layer
from ..drawing.scene import Scene, contents_of
from ..simulator import Simulator
from ..surfaces import refuse_other_cells
from ..terrain import Terrain
from . import panel
from .page import Page

if TYPE_CHECKING:  # it would import MuJoCo
    from ..dynamics import Fleet

_WITHOUT_DESIGN = tuple(name for name in LAYERS if name != CUT_AND_FILL)


class Viewer:
    """Serves a page at `url`, on the first free port from `port`, and prints that address.

    `layer` is the one shown at first: by default the soil, or the cut and fill once there is a design.
    With `detail_at_camera`, the ground is also drawn finely where the camera looks.
    With a `ground_interval`, it is redrawn only after so many seconds, which suits a steady stream of calls.
    """

    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 8080,
        *,
        layer: str | None = None,
        detail_at_camera: bool = False,
        ground_interval: float = 0.0,
    ) -> None:
        if layer not in (None, *LAYERS):
            raise ValueError(f"there is no layer {layer!r}; the layers are {', '.join(LAYERS)}")
        self._ground_interval = number("ground_interval (s)", ground_interval, 0.0)
        self._ground_due = -math.inf
        self.page, self._scene = Page(host, port), Scene()
        self._first_layer, self._detail_at_camera = layer, detail_at_camera
        gui = self.page.server.gui
        # Last in the panel, under any controls that are added later.
        self._choice = gui.add_dropdown("Layer", LAYERS, initial_value=layer or SOIL, order=1e6)
        self._legend = gui.add_html("", order=1e6 + 1)
        self._layer: Layer | None = None
        self._layer_is_of: tuple[object, ...] = ()
        self._aimed_at: tuple[float, ...] = ()

    @property
    def url(self) -> str:
        return self.page.server.url

    def show(self, site: Simulator | Fleet, design: Terrain | None = None, caption: str = "") -> None:
        """Send what has changed since the last call, whose site may have been another."""
        if self.page.is_closed:
            raise ValueError("the viewer is closed")
        simulator, _ = contents_of(site)
        instance("caption", caption, str)
        self._choose_layer(simulator, design)
        scene, now = self._scene, time.monotonic()
        is_elsewhere = simulator.terrain.bounds != self._aimed_at
        if is_elsewhere or now >= self._ground_due:
            self._ground_due = now + self._ground_interval
            scene.draw_ground(simulator, self._layer, self.page.focus if self._detail_at_camera else None)
        scene.draw_bodies(site)
        if is_elsewhere:
            self._aimed_at = simulator.terrain.bounds
            self.page.aim(scene.parts, scene.frames)
        self.page.show(scene.parts, scene.frames, caption)

    def close(self) -> None:
        """Stop serving, and free the port."""
        self.page.close()

    def __enter__(self) -> Viewer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _choose_layer(self, simulator: Simulator, design: Terrain | None) -> None:
        """A range is kept while the site is worked, or all the ground would be redrawn at each change."""
        name = self._choice.value
        if self._layer_is_of == (name, simulator.terrain, simulator.strata, design):
            return
        if design is not None:
            instance("design", design, Terrain)
            refuse_other_cells(design, simulator.terrain, "the design")
        offered = LAYERS if design else _WITHOUT_DESIGN
        had_design = bool(self._layer_is_of and self._layer_is_of[-1])
        if design and not had_design and self._first_layer in (None, CUT_AND_FILL):
            name = CUT_AND_FILL
        name = name if name in offered else SOIL
        self._choice.options = offered
        panel.set_value(self._choice, name)
        self._layer_is_of = name, simulator.terrain, simulator.strata, design
        self._layer = None if name == SOIL else Layer.of(name, simulator, design)
        self._legend.content = panel.legend(self._layer, len(simulator.strata))
