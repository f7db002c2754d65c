extends SceneTree
## The game of serve.py. It prints a line of JSON for each phase.

const SIDE := 3000.0
const YARDS := 10  # of four posts each

var _settings: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://settings.json"))
var _world := TimedWorld.new()
var _random := RandomNumberGenerator.new()


class TimedWorld:
	extends GoapWorld
	var calls: Array[float] = []  # the seconds of each that sent a frame, less any waiting
	var _has_sent := false

	func _physics_process(delta: float) -> void:
		var spent := 0
		while lockstep and connection.is_busy():
			OS.delay_usec(1000)
			var polled := Time.get_ticks_usec()
			connection.poll()
			spent = Time.get_ticks_usec() - polled  # the last poll is the one with the orders
		var began := Time.get_ticks_usec()
		_has_sent = false
		super(delta)
		if _has_sent:
			calls.append((spent + Time.get_ticks_usec() - began) / 1e6)

	func _take_changes() -> Dictionary:
		_has_sent = true
		return super()


class Guard:
	extends Node2D
	var agent := GoapAgent.new()
	var _played := 0.0

	func _ready() -> void:
		agent.action_started.connect(func(_order: GoapOrder) -> void: _played = 0)
		agent.action_finished.connect(_on_finished)

	func _physics_process(delta: float) -> void:
		if agent.walk:
			position = position.move_toward(agent.walk.to, agent.speed * delta)
			if position.distance_to(agent.walk.to) <= agent.walk.reach:
				agent.walk.done()
		_played += delta
		if agent.action and _played >= agent.action.duration:
			agent.action.done()

	func _on_finished(order: GoapOrder) -> void:
		if order.action == "fetch":
			order.target.queue_free()


func _initialize() -> void:
	OS.unset_environment("GOAP_PYTHON")
	_random.seed = 0
	_world.domain_file = "res://sample/guards.toml"
	_world.command = PackedStringArray(_settings.server)
	_world.options = _settings.options
	_world.lockstep = _settings.lockstep
	_world.failed.connect(func(_why: String) -> void: quit(1))
	root.add_child(_world)
	_build_level()
	await _world.started
	await _world.ask("hello")  # by then the first frame, which adds them all, is answered
	await create_timer(2).timeout
	await _measure("Patrol")
	_add(Node2D.new(), GoapEntity.new(), Vector2(SIDE, SIDE), "intruder")
	_world.set_fact("alarm", true)
	await _measure("Alarm")
	quit()


func _build_level() -> void:
	var centres: Array[Vector2] = []
	for yard in YARDS:
		centres.append(_near(Vector2.ZERO, SIDE / 2))
		for tag: String in ["gate", "tower", "well", "stable"]:
			_add(Node2D.new(), GoapEntity.new(), _near(centres[-1]), tag)
	for index in int(_settings.agents):
		var guard := Guard.new()
		guard.agent.speed = 130
		guard.agent.facts = {"armed": false}
		_add(guard, guard.agent, _near(centres[index % YARDS]), "guard")
		_add(Node2D.new(), GoapEntity.new(), _near(centres[index % YARDS]), "weapon")


func _near(centre: Vector2, spread := 300.0) -> Vector2:
	return centre + spread * Vector2(_random.randf_range(-1, 1), _random.randf_range(-1, 1))


func _add(body: Node2D, entity: GoapEntity, at: Vector2, tag: String) -> void:
	entity.entity_name = tag
	body.position = at
	entity.tags = [tag]
	body.add_child(entity)
	root.add_child(body)


func _measure(phase: String) -> void:
	var before := await _totals()
	_world.calls.clear()
	await create_timer(_settings.seconds).timeout
	var added := await _totals()
	for key: String in added:
		if key != "slowest":
			added[key] -= before[key]
	_world.calls.sort()
	added.add_on = _world.calls[_world.calls.size() / 2]
	added.name = phase + (", lockstep" if _world.lockstep else ", real time")
	print(JSON.stringify(added))


func _totals() -> Dictionary:
	var reply := await _world._request("times", {})  # ahead of the changes, which `ask` would follow
	var stat := FileAccess.open("/proc/self/stat", FileAccess.READ).get_line()
	var fields := stat.get_slice(") ", 1).split(" ")
	return reply.result.totals.merged({
		"slowest": reply.result.slowest,
		"godot": (int(fields[11]) + int(fields[12])) / 100.0,  # user and system time
		"wall": Time.get_ticks_usec() / 1e6,
		"frames": Engine.get_physics_frames(),
	})
