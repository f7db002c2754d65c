from types import SimpleNamespace

import pytest
from PIL import Image, ImageSequence

from goap import Agent, InputError, World
from goap.view.output import recording
from goap.view.output.gif import GifFrames
from goap.view.output.recording import MAX_FRAMES, Recording

GROUND, DOT = (40, 120, 60), (250, 20, 20)


def picture(x):
    image = Image.new("RGB", (64, 32), GROUND)
    image.paste(DOT, (x, 10, x + 2, 12))
    return image


def frames_of(path):
    """What is on show every 120 ms."""
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        return [
            frame.convert("RGB")
            for frame in ImageSequence.Iterator(gif)
            for _ in range(0, frame.info["duration"], 120)
        ]


def saved(store, path):
    store.save(path, frame_seconds=0.12)
    return frames_of(path)


def test_every_frame_reads_back_as_it_was_drawn(tmp_path):
    store, drawn = GifFrames(most=10), [picture(x) for x in (0, 5, 5, 60, 1)]
    for image in drawn:
        store.add(image)
    assert [f.tobytes() for f in saved(store, tmp_path / "a.gif")] == [d.tobytes() for d in drawn]


def test_a_rich_still_ground_is_stored_once_and_never_flickers(tmp_path):
    ramp = Image.linear_gradient("L")
    ground = Image.merge("RGB", (ramp, ramp.rotate(90), Image.radial_gradient("L")))
    sizes = []
    for count in (1, 12):
        store = GifFrames(most=20)
        for x in range(count):
            image = ground.copy()
            image.paste(DOT, (9 * x, 0, 9 * x + 4, 4))
            store.add(image)
        frames = saved(store, tmp_path / "a.gif")
        sizes.append((tmp_path / "a.gif").stat().st_size)
    assert len({frame.crop((0, 4, 256, 256)).tobytes() for frame in frames}) == 1
    assert sizes[1] < 1.3 * sizes[0]


def test_too_many_frames_are_thinned_evenly(tmp_path):
    store = GifFrames(most=5)
    for x in range(40):
        store.add(picture(x))
    expected = [picture(x).tobytes() for x in range(0, 40, 8)]
    assert [frame.tobytes() for frame in saved(store, tmp_path / "a.gif")] == expected


@pytest.fixture
def scene(monkeypatch):
    """With a photographer that needs no OpenGL, and notes whom it is asked to show."""
    world, shown = World(), []

    def image(*, selected):
        shown.append(selected and selected.name)
        return picture(len(shown))

    photographer = SimpleNamespace(image=image, close=lambda: None)
    monkeypatch.setattr(recording, "Photographer", lambda scene, **_: photographer)
    return SimpleNamespace(
        world=world, speed=5, shown=shown, default_selection=lambda: world.agents[-1]
    )


def test_a_short_run_keeps_its_speed_and_a_long_one_is_bounded(scene):
    assert Recording(scene, seconds=30).interval == pytest.approx(0.6)
    assert 1e6 / Recording(scene, seconds=1e6).interval == MAX_FRAMES


def test_one_agent_is_followed_until_it_leaves(scene):
    with Recording(scene, seconds=9) as movie:
        for name in "abcd":
            scene.world.add(Agent(name))
            if name == "d":
                scene.world.remove(scene.world["b"])
            movie.capture()
            scene.world.update(1)
    assert scene.shown == [None, "b", "b", "d"]


def test_a_recording_is_never_empty_nor_half_written(scene, tmp_path):
    with Recording(scene, seconds=0) as movie:
        with pytest.raises(InputError, match="does not exist"):
            movie.save(tmp_path / "no" / "a.gif")
        movie.save(tmp_path / "a.gif")
    assert [path.name for path in tmp_path.iterdir()] == ["a.gif"]
    assert len(frames_of(tmp_path / "a.gif")) == 1
