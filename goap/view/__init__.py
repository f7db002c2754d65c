"""A window on any `World`. arcade is loaded only when a window or a picture is asked for."""

from goap.view.display import NoDisplay, show
from goap.view.inspector import Inspector
from goap.view.mosaic import Mosaic
from goap.view.pen import Pen
from goap.view.photographer import Photographer
from goap.view.scene import Chart, Figure, Gauge, Key, Label, LegendEntry, Scene
from goap.view.sketch import Picture, Sketch
from goap.view.theme import Colour, darker, faded, lighter, mix

__all__ = [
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
    "darker",
    "faded",
    "lighter",
    "mix",
    "show",
]
