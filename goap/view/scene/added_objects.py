"""Drawing what `Simulation.add_object` has added."""

from PIL.Image import Image

from goap.agents import Entity, Simulation
from goap.view.render.sketch import Picture
from goap.view.scene.pen import MARKER_TAG, Pen

_MARKER_RADIUS, _NAME_SIZE = 0.32, 0.37  # as shares of the size


class AddedObjects:
    """Each is its picture or a marker, with its name. A file's picture is `size` cells across."""

    def __init__(self, simulation: Simulation, size: float = 1) -> None:
        self._simulation, self._size = simulation, size
        self._from_files: dict[int, Picture] = {}  # by id, as an image cannot be hashed

    def draw(self, pen: Pen) -> None:
        pictures = {thing: self._picture_of(thing) for thing in self._simulation.objects}
        for thing, picture in pictures.items():
            if picture is not None:
                pen.picture(picture, thing.position)
        for thing, picture in pictures.items():
            if picture is None:
                pen.marker(thing.name, thing.position, _MARKER_RADIUS * self._size)
            else:
                radius = max(picture.width, picture.height) / 2
                pen.tag(thing.name, thing.position, radius, _NAME_SIZE * self._size, MARKER_TAG)

    def _picture_of(self, thing: Entity) -> Picture | None:
        given = self._simulation.object_pictures.get(thing)
        if not isinstance(given, Image):
            return given if isinstance(given, Picture) else None
        if id(given) not in self._from_files:
            picture = Picture(given, *given.size).scaled(self._size / max(given.size))
            self._from_files[id(given)] = picture
        return self._from_files[id(given)]
