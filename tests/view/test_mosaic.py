from PIL import Image

from goap.view import Mosaic, Pen, Picture
from goap.view.render.canvas import Canvas
from goap.view.render.fonts import Fonts
from goap.view.render.layout import Rect
from goap.view.scene.camera import Camera
from goap.view.scene.world_text import WorldText


def test_patches_are_painted_only_when_zoomed_in_one_a_frame_until_they_cover_the_view():
    painted = []

    def paint(columns, rows, detail):
        painted.append((columns, rows, detail))
        return Picture(Image.new("RGBA", (8, 8)), len(columns), len(rows))

    mosaic = Mosaic(Picture(Image.new("RGBA", (900, 600)), 300, 200), paint)
    camera = Camera((300, 200), Rect(0, 0, 900, 600))

    def frame():
        canvas = Canvas(Fonts())
        mosaic.draw(pen := Pen(canvas, camera, WorldText(canvas, camera.viewport)))
        return pen.view

    frame()
    assert painted == []
    camera.zoom_about((700, 400), 10)
    view = frame()
    assert len(painted) == 1
    for _ in range(30):
        frame()
    assert len(painted) == len(set(painted)) < 20
    assert {detail for _, _, detail in painted} == {32}
    covered = {(x, y) for columns, rows, _ in painted for x in columns for y in rows}
    across, down = range(int(view.left), int(view.right)), range(int(view.top), int(view.bottom))
    assert covered >= {(x, y) for x in across for y in down}
