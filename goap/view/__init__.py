"""A window on any `World`. arcade is loaded only when a window or a picture is asked for."""

from goap.view.inspector import Inspector
from goap.view.output.display import NoDisplay, show
from goap.view.output.screenshot import Photographer
from goap.view.render.sketch import Picture, Sketch
from goap.view.render.theme import Colour, darker, faded, lighter, mix
from goap.view.scene.added_objects import AddedObjects
from goap.view.scene.pen import Pen
from goap.view.scene.scene import Chart, Figure, Gauge, Key, Label, LegendEntry, Scene
from goap.view.scene.spacing import Spacing
from goap.view.scene.tiles import Mosaic

__all__ = [
    "AddedObjects",
    "Chart",
    "Colour",
    "Figure",
    "Gauge",
    "Inspector",
    "Key",
    "Label",
    "LegendEntry",
    "Mosaic",
    "NoDisplay",
    "Pen",
    "Photographer",
    "Picture",
    "Scene",
    "Sketch",
    "Spacing",
    "darker",
    "faded",
    "lighter",
    "mix",
    "show",
]
