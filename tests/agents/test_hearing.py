import pytest

from goap import Agent, Entity, ModelError, World
from goap.agents import MemoryList


def ripeness(bush):
    return {"ripe": bush.ripe}


def meeting(**options):
    """Bob saw a ripe bush a second ago, and Ann has seen nothing."""
    world = World()
    bush = world.add(Entity("bush", (5, 0), "food", ripe=True))
    ann = world.add(Agent("ann", memory=[MemoryList("food", note=ripeness, **options)]))
    bob = world.add(Agent("bob", memory=[MemoryList("food", note=ripeness)]))
    bob.memory.notice(bush)
    world.update(1)
    return world, bush, ann, bob


def test_what_is_heard_is_what_the_teller_saw_and_not_what_is_so():
    _, bush, ann, bob = meeting()
    bush.position, bush.ripe = (9, 9), False
    assert ann.memory.hear(bob.memory["food"][0])
    (heard,) = ann.memory["food"]
    assert (heard.position, heard.ripe, heard.seen_at) == ((5, 0), True, 0)
    assert (heard.owner, heard.subject, heard.told_by, heard.in_sight) == (ann, bush, "bob", False)


def test_only_later_news_replaces_a_memory():
    _, bush, ann, bob = meeting()
    bush.position, bush.ripe = (9, 9), False
    ann.memory.notice(bush)
    assert not ann.memory.hear(bob.memory["food"][0])
    assert bob.memory.hear(ann.memory["food"][0])
    (known,) = bob.memory["food"]
    assert (known.position, known.ripe, known.told_by) == ((9, 9), False, "ann")
    bob.memory.notice(bush)
    assert known.told_by is None


def test_a_thing_found_gone_is_not_brought_back_by_old_news():
    world, bush, ann, bob = meeting()
    ann.memory.hear(bob.memory["food"][0])
    ann.memory.observe([], lambda place: True)
    assert not ann.memory.hear(bob.memory["food"][0])
    world.update(1)
    bob.memory.notice(bush)
    assert ann.memory.hear(bob.memory["food"][0])


def test_the_listener_keeps_to_its_own_lists():
    world, _, ann, bob = meeting(size=1)
    ann.memory.notice(world.add(Entity("nearer", (1, 0), "food", ripe=True)))
    assert not ann.memory.hear(bob.memory["food"][0])
    assert [each.name for each in ann.memory["food"]] == ["nearer"]
    assert not world.add(Agent("no list")).memory.hear(bob.memory["food"][0])
    _, _, ann, bob = meeting(accepts=lambda agent, thing: False)
    assert not ann.memory.hear(bob.memory["food"][0])


def test_the_trace_names_the_teller():
    world, _, ann, bob = meeting()
    events = []
    world.trace.listen(events.append)
    ann.memory.hear(bob.memory["food"][0])
    assert [(e["event"], e["target"], e["teller"]) for e in events] == [("hear", "bush", "bob")]


def test_a_real_thing_cannot_be_heard():
    _, bush, ann, _ = meeting()
    with pytest.raises(ModelError, match="another agent's recollection"):
        ann.memory.hear(bush)
