"""The strip under the world: a button for each of the scene's keys, or a replay's timeline."""

from goap.view.hud.overlays import draw_key_cap
from goap.view.render import theme
from goap.view.render.canvas import Canvas
from goap.view.render.layout import Rect
from goap.view.session.controls import own_keys
from goap.view.session.playback import Playback
from goap.view.session.viewer import Viewer


def draw_bar(canvas: Canvas, viewer: Viewer) -> None:
    canvas.box(canvas.from_pixels(viewer.layout.bar), theme.BACKDROP)
    if viewer.playback is not None:
        _draw_timeline(canvas, viewer, viewer.playback)
        return
    keys = own_keys(viewer.scene)
    for key, pixels in zip(keys, viewer.layout.buttons(len(keys)), strict=False):
        button = canvas.from_pixels(pixels)
        colour = theme.ACCENT if key is viewer.pending_key else theme.CARD
        canvas.box(button, colour, radius=7)
        y = button.centre[1]
        draw_key_cap(canvas, Rect(button.left + 4, y - 10, 20, 20), key.character.upper())
        words = canvas.caption(key.button or key.meaning, 12, button.width - 36)
        canvas.write(words, button.left + 31, y - words.overhang / 2, theme.readable_on(colour))


def _draw_timeline(canvas: Canvas, viewer: Viewer, playback: Playback) -> None:
    bar, track = canvas.from_pixels(viewer.layout.bar), canvas.from_pixels(viewer.layout.track)
    replay, y = playback.replay, track.centre[1]

    def x_of(time: float) -> float:
        return track.left + track.width * max(0, min(1, time / (replay.duration or 1)))

    state, colour = ("Replay", theme.MUTED)
    if playback.target is not None:
        state, colour = "Catching up…", theme.ACCENT
    canvas.text(state, bar.left + 14, y, 12, colour, bold=True)
    times = f"{_clock(playback.position)} / {_clock(replay.duration)}"
    canvas.text(times, bar.right - 14, y, 12, align="right", room=bar.right - track.right - 26)
    canvas.box(track, theme.RULE, radius=3)
    canvas.box(track._replace(width=x_of(replay.time) - track.left), theme.GOOD)
    for x in sorted({round(x_of(event["t"])) for event in replay.meddlings}):
        canvas.box(Rect(x - 1, y - 12, 2, 12), theme.ACCENT)
        canvas.box(Rect.around((x, y - 12), 6, 6), theme.ACCENT, radius=3)
    canvas.box(Rect.around((x_of(playback.position), y), 14, 14), theme.TEXT, radius=7)
    if replay.departure is not None:
        at = x_of(replay.departure.time)
        for side in (-5, 5):
            canvas.line((at - side, y + 6), (at + side, y + 16), theme.BAD, 2.5)


def _clock(time: float) -> str:
    minutes, seconds = divmod(int(time + 1e-3), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
