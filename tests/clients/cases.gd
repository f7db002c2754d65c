extends SceneTree
## Small games for test_godot.py. Each prints what it saw as JSON, which the test then judges.

const DOMAIN := """
start.bell = 0
goal.armed = true
[actions.take]
target = "weapon"
duration = 1
effects = { armed = true, coins = 3, weight = 2, bell = 1, "{target}.taken" = true }
"""

var _python := OS.get_environment("GOAP_PYTHON")
var _scene: Node
var _world: GoapWorld
var _log: Array


func _initialize() -> void:
	OS.unset_environment("GOAP_PYTHON")
	await physics_frame
	for case in OS.get_cmdline_user_args():
		_scene = Node.new()
		_log = []
		root.add_child(_scene)
		var seen: Variant = await call(case)
		print("SEEN ", case, " ", JSON.stringify(seen, "", false, true))
		await physics_frame
		_scene.free()
	quit()


func _start(settings := {}, domain := DOMAIN) -> void:
	FileAccess.open("res://case.toml", FileAccess.WRITE).store_string(domain)
	_world = GoapWorld.new()
	_world.domain_file = "res://case.toml"
	_world.command = [_python, "-m", "goap", "serve"]
	_world.lockstep = true
	for key: String in settings:
		_world.set(key, settings[key])
	_world.refused.connect(func(message: String) -> void: _log.append(message))
	_scene.add_child(_world)


func _add(entity: GoapEntity, called: String, at: Variant, settings := {}) -> GoapEntity:
	var body: Node = Node2D.new() if at is Vector2 else Node3D.new()
	body.position = at
	entity.entity_name = called
	for key: String in settings:
		entity.set(key, settings[key])
	body.add_child(entity)
	_scene.add_child(body)
	return entity


func _weapon(called: String, at: Variant) -> GoapEntity:
	return _add(GoapEntity.new(), called, at, {"tags": ["weapon"], "facts": {"taken": false}})


func _agent(called: String, at: Variant) -> GoapAgent:
	var agent: GoapAgent = _add(GoapAgent.new(), called, at, {"facts": {"weight": 0.5}})
	agent.aborted.connect(func(_order: GoapOrder, why: String) -> void: _log.append(why))
	return agent


func _arrive(agent: GoapAgent) -> void:
	agent.body.position = agent.walk.to
	agent.walk.done()


func _inspect(called: String) -> Dictionary:
	return (await _world.ask("inspect", {"name": called})).result


func values() -> Dictionary:
	_start()
	var at := Vector3(1.0 / 3, 123456.789, 1e-7)
	var sword := _weapon("épée 剣", at)
	var ann := _agent("Ann \"A\"", Vector3.ZERO)
	var walk: GoapOrder = await ann.walk_started
	_arrive(ann)
	(await ann.action_started).done()
	await ann.action_finished
	var types := {}
	for fact: String in ann.facts:
		types[fact] = type_string(typeof(ann.facts[fact]))
	return {
		"same_point": walk.to == at,
		"same_target": walk.target == sword.body,
		"exact": (await _inspect(sword.entity_name)).position[0],
		"types": types,
		"sword": sword.facts,
		"bell": _world.facts.bell,
		"log": _log,
	}


func blocked_without_lockstep() -> Array:
	_start({"lockstep": false})
	_weapon("near", Vector2(1, 0))
	var far := _weapon("far", Vector2(9, 0))
	var ann := _agent("ann", Vector2.ZERO)
	var first: GoapOrder = await ann.walk_started
	first.fail("a door is shut")
	first.done()
	return [(await ann.walk_started).target == far.body, await ann.why()]


func bad_changes() -> Dictionary:
	_start()
	_weapon("sword", Vector2(5, 0))
	_weapon("flat", Vector3.ONE)
	var ann := _agent("ann", Vector2.ZERO)
	await ann.walk_started
	ann.set_fact("armed", "very")
	ann.set_fact("mood", "calm")
	_arrive(ann)
	await ann.action_started
	return {"log": _log.duplicate(), "mood": (await _inspect("ann")).facts.mood}


func large_messages() -> Array:
	_start()
	for index in 1500:
		_add(GoapEntity.new(), "crate of a long name, ".repeat(3) + "é", Vector2(index, 0))
	var names: Array = (await _world.ask("inspect")).result.entities
	return [names.size(), names[-1], _log]


func coming_and_going() -> Dictionary:
	_start()
	var sword := _weapon("sword", Vector2(5, 0))
	var ann := _agent("ann", Vector2.ZERO)
	await ann.walk_started
	var brief := _weapon("brief", Vector2.ONE)
	brief.set_fact("taken", true)
	ann.see(brief)
	brief.body.free()
	_scene.remove_child(ann.body)
	_scene.add_child(ann.body)
	var again: GoapOrder = await ann.walk_started
	var names: Array = (await _world.ask("inspect")).result.entities
	return {"walks": again.target == sword.body, "names": names, "log": _log.duplicate()}


func saved_while_paused() -> Dictionary:
	_start({}, DOMAIN + "[entities.well]\nposition = [9, 9]")
	_weapon("sword", Vector2(5, 0))
	var ann := _agent("ann", Vector2.ZERO)
	await ann.walk_started
	_arrive(ann)
	await ann.action_started
	await create_timer(0.5).timeout
	paused = true
	var saved := await _world.save()
	await create_timer(2).timeout
	var is_still: bool = saved == await _world.save()
	paused = false
	ann.set_fact("weight", 9.5)
	ann.set_fact("mood", "late")
	ann.body.position = Vector2(5, 0.01)
	_weapon("later", Vector2(50, 0))
	var results := [await _world.restore("{}"), await _world.restore(saved)]
	var seen := {"still": is_still, "results": results, "weight": ann.facts.weight}
	seen.merge({"y": ann.body.position.y, "elapsed": ann.action.elapsed, "mood": ann.facts.get("mood")})
	ann.action.done()
	await ann.action_finished
	return seen.merged({"names": (await _world.ask("inspect")).result.entities})


func killed() -> Dictionary:
	_start()
	_weapon("sword", Vector2(5, 0))
	var ann := _agent("ann", Vector2.ZERO)
	await ann.walk_started
	OS.kill(_world.connection.get_process_id())
	_world.connection.request("hello", {}, func(_reply: Dictionary) -> void: pass)  # a broken pipe
	var why: String = await _world.failed
	return {"failed": why, "walks": ann.walk != null, "why": await ann.why()}


func missing() -> String:
	_start({"command": ["no-such-goap", "serve"]})
	return await _world.failed


func crashed() -> String:
	_start({"command": [_python, "-c", "import no_such_module"]})
	return await _world.failed


func hung() -> String:
	_start({"command": [_python, "-c", "import sys; sys.stdin.read()"], "timeout": 0.3})
	return await _world.failed


func chatty() -> String:
	_start({"command": [_python, "-uc", "import sys; print('Welcome'); sys.stdin.read()"]})
	return await _world.failed


func bad_domain() -> String:
	_start({}, "[actions.take]\nefects.armed = true")
	return await _world.failed


func no_domain() -> String:
	_start({"domain_file": "res://gone.toml"})
	return await _world.failed


func left() -> bool:
	_start()
	await _world.started
	var server := _world.connection.get_process_id()
	_scene.remove_child(_world)
	_world.queue_free()
	return OS.execute(_python, ["-c", "__import__('os').kill(%d, 0)" % server]) != 0


func endless() -> void:
	_start()
	await _world.started
	print("SERVER ", _world.connection.get_process_id())
	await create_timer(60).timeout
