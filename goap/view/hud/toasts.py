"""Sentences over the world: what a key did or why it could not, and a replay's departure."""

from typing import NamedTuple

from goap.view.render import theme
from goap.view.render.canvas import Canvas, Paragraph
from goap.view.render.layout import Rect
from goap.view.render.theme import Colour
from goap.view.session.viewer import Viewer

_SIZE, _LINE, _PADDING, _MARGIN = 14, 19, 8, 10
_MOST_LINES = 3


class Toast(NamedTuple):
    card: Rect
    words: Paragraph
    colour: Colour


def toasts(canvas: Canvas, viewer: Viewer) -> list[Toast]:
    """From the top of the world's part down."""
    said: list[tuple[str, Colour]] = []
    if viewer.playback is not None:
        replay = viewer.playback.replay
        if replay.departure is not None and replay.time >= replay.departure.time - 1e-3:
            said.append((str(replay.departure), theme.BAD))
    if viewer.pending_key is not None:
        said.append((f"{viewer.pending_key.meaning}: click where, or press Esc", theme.ACCENT))
    elif viewer.notice is not None:
        said.append((viewer.notice.text, theme.BAD if viewer.notice.is_refusal else theme.PANEL))
    world = canvas.from_pixels(viewer.layout.world).inset(_MARGIN)
    room, top, laid_out = world.width - 4 * _PADDING, world.top, []
    for text, colour in said:
        words = canvas.paragraph(text, _SIZE, room, most=_MOST_LINES, pitch=_LINE)
        width = words.width + 4 * _PADDING
        card = Rect(world.centre[0] - width / 2, top, width, words.height + 2 * _PADDING)
        laid_out.append(Toast(card, words, colour))
        top = card.bottom + _MARGIN / 2
    return laid_out


def room_under_toasts(canvas: Canvas, viewer: Viewer) -> Rect:
    """The world's part of the window, less what the toasts take."""
    world = canvas.from_pixels(viewer.layout.world)
    top = max((toast.card.bottom + 2 for toast in toasts(canvas, viewer)), default=world.top)
    return world.below(top)


def draw_toasts(canvas: Canvas, viewer: Viewer) -> None:
    for card, words, colour in toasts(canvas, viewer):
        canvas.box(card.inset(-1.5), theme.WHITE, radius=10)
        canvas.box(card, colour, radius=9)
        canvas.write_in(words, card, theme.readable_on(colour))
