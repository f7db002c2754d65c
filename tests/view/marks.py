"""Reading the text of a frame."""

from itertools import combinations

from goap.view.render.layout import Rect
from goap.view.render.textures import TextTexture


def texts(marks):
    return [mark.spec.text for mark in marks if isinstance(mark.spec, TextTexture)]


def squeezed(text):
    """Without what wrapping may take or add."""
    return text.replace(" ", "").replace("_", "").replace("-", "")


def assert_legible(marks, bounds):
    """No text overlaps other text or leaves `bounds`."""
    boxes = [
        (mark.spec.text, Rect.around((mark.x, mark.y), mark.width, mark.spec.font.size))
        for mark in marks
        if isinstance(mark.spec, TextTexture)
    ]
    assert boxes
    assert [text for text, box in boxes if box.moved_into(bounds) != box] == []
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == []
