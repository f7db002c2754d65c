import attrs
import pytest

from benchmarks.leader import BAND, HEIGHT, WIDTH, war, wilson_interval


@pytest.mark.parametrize("seed", range(4))
def test_the_sides_differ_only_in_the_leader(seed):
    scenario = war(seed, led=True)
    ground = "".join(scenario.map.split())
    assert ground == ground[::-1]
    for west, east in zip(scenario.agents[:BAND], scenario.agents[BAND:], strict=True):
        assert east.position == (WIDTH - 1 - west.position[0], HEIGHT - 1 - west.position[1])
        own = {key: getattr(west, key) for key in ("name", "team", "position", "facing", "leader")}
        assert attrs.evolve(east, **own) == west
    assert [spec.team for spec in scenario.agents if spec.leader] == [("red", "blue")[seed % 2]]
    assert not any(spec.leader for spec in war(seed, led=False).agents)


def test_the_interval_is_wilsons():
    assert wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
