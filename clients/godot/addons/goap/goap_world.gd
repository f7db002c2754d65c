class_name GoapWorld
extends Node
## Runs `goap serve` while it is in the tree. Each physics frame it sends what has changed, and
## hands the orders that come back to the [GoapAgent]s.

## The domain is loaded, and agents begin to think.
signal started
## The server refused a change, or met a fault. The rest of the game goes on.
signal refused(message: String)
## The server is missing, has died or hung, or cannot load the domain. All orders are aborted.
signal failed(message: String)
signal _frame_sent

const GROUP := &"goap_world"
const _PROTOCOL := 1
const _MAX_DT := 60.0

@export_file("*.toml", "*.json") var domain_file := ""
## What starts the server. An interpreter named in the variable GOAP_PYTHON overrides it.
@export var command := PackedStringArray(["goap", "serve"])
## More parameters of the protocol's `load`, such as `seed` and `nodes_per_tick`.
@export var options := {}
## Wait for each frame's reply in the next, so that runs repeat. Otherwise the game never waits.
@export var lockstep := false
## Seconds without a reply after which the server counts as hung.
@export var timeout := 30.0

## The shared facts, as last set. Change them with [method set_fact].
var facts := {}
var connection: GoapConnection

var _entities: Dictionary[String, GoapEntity] = {}
var _domain_entities := []  # those of the domain file, which have no nodes
var _positions := {}  # as last sent, for each entity that the server has been told of
var _changes := {}  # the next frame
var _dt := 0.0


class _Answer:
	signal came(reply: Dictionary)


func _init() -> void:
	add_to_group(GROUP)
	process_physics_priority = 1000  # after the bodies have moved
	process_mode = PROCESS_MODE_ALWAYS  # so that a pause menu can save the game


func _enter_tree() -> void:
	_positions.clear()
	_changes = {"facts": facts.duplicate()}
	connection = GoapConnection.new()
	connection.timeout = timeout
	connection.lost.connect(_fail, CONNECT_DEFERRED)
	if not FileAccess.file_exists(domain_file):
		_fail.call_deferred("there is no domain file '%s'" % domain_file)
		return
	var python := OS.get_environment("GOAP_PYTHON")
	connection.open(PackedStringArray([python, "-m", "goap", "serve"]) if python else command)
	connection.request("hello", {"protocol": _PROTOCOL}, _on_greeted)


func _exit_tree() -> void:
	connection.close()
	_frame_sent.emit()


func _physics_process(delta: float) -> void:
	if not get_tree().paused:
		_dt += delta
	connection.poll()
	while lockstep and connection.is_busy():
		OS.delay_usec(200)
		connection.poll()
	if connection.is_open() and not connection.is_busy():
		_send_frame(_take_changes())
		_frame_sent.emit()
	elif not connection.is_open():
		_changes.clear()


func set_fact(fact: String, value: Variant) -> void:
	facts[fact] = value
	_changes.get_or_add("facts", {})[fact] = value


## Calls any method of the protocol, after the changes so far. The reply has `result` or `error`.
## Use with `await`.
func ask(method: String, params := {}) -> Dictionary:
	if connection.is_open():
		await _frame_sent
	return await _request(method, params)


## The world as text, or "" after an error. Use with `await`.
func save() -> String:
	var result := await _result_of("save", {})
	return result.get("save", "")


## Puts the bodies, facts and orders back as they were saved, and says whether it could. First give
## the scene the entities that it had then. Use with `await`.
func restore(saved: String) -> bool:
	var result := await _result_of("restore", {"save": saved})
	if result.is_empty():
		return false
	_drop_orders("a saved game is restored")
	_changes.clear()
	_positions.clear()  # so an entity that the save lacks is added again
	_dt = 0
	for entity_name: String in result.positions:
		if entity_name in _entities:
			var body := _entities[entity_name].body
			body.global_position = _vector_of(result.positions[entity_name])
			_positions[entity_name] = body.global_position
			connection.request("inspect", {"name": entity_name}, _on_restored.bind(entity_name))
		elif entity_name not in _domain_entities:
			_changes.get_or_add("remove", []).append(entity_name)
	var world := await _request("inspect", {})
	if "error" in world:
		return false
	_learn_shared(world.result.facts)
	for order: Dictionary in result.orders:
		_hand_out(order)
	return true


func _on_restored(reply: Dictionary, entity_name: String) -> void:
	if "result" in reply and entity_name in _entities:
		var entity := _entities[entity_name]
		_learn_own(entity, reply.result.facts)
		for fact: String in entity.facts.keys():
			if fact not in reply.result.facts and fact not in _unsent_facts_of(entity):
				entity.facts.erase(fact)


func _result_of(method: String, params: Dictionary) -> Dictionary:
	var reply := await ask(method, params)
	if "error" in reply:
		_refuse(reply.error.message)
	return reply.get("result", {})


func _request(method: String, params: Dictionary) -> Dictionary:
	var answer := _Answer.new()
	connection.request(method, params, answer.came.emit)
	return await answer.came


# Called by the entities


func add_entity(entity: GoapEntity) -> void:
	var stem := entity.entity_name if entity.entity_name else String(entity.body.name)
	entity.entity_name = stem
	var number := 1
	while entity.entity_name in _entities:
		number += 1
		entity.entity_name = stem + str(number)
	_entities[entity.entity_name] = entity


func remove_entity(entity: GoapEntity) -> void:
	if _has(entity):
		if _positions.erase(entity.entity_name):
			_changes.get_or_add("remove", []).append(entity.entity_name)
		_drop(entity.entity_name)


## The entity's entry in the next frame's `update`, to be filled in.
func update_of(entity: GoapEntity) -> Dictionary:
	if not _has(entity):
		return {}
	return _changes.get_or_add("update", {}).get_or_add(entity.entity_name, {})


func _has(entity: GoapEntity) -> bool:
	return _entities.get(entity.entity_name) == entity


func _drop(entity_name: String) -> void:
	_entities.erase(entity_name)
	_positions.erase(entity_name)
	var updates: Dictionary = _changes.get("update", {})
	updates.erase(entity_name)
	for update: Dictionary in updates.values():
		if "sees" in update:
			update.sees = update.sees.filter(func(seen: String) -> bool: return seen != entity_name)


# Starting and failing


func _on_greeted(reply: Dictionary) -> void:
	if _can_go_on(reply):
		var domain := FileAccess.get_file_as_string(domain_file)
		connection.request("load", options.merged({"domain": domain}), _on_loaded)


func _on_loaded(reply: Dictionary) -> void:
	if _can_go_on(reply, domain_file + ": "):
		_domain_entities = reply.result.entities
		for warning: String in reply.result.get("warnings", []):
			push_warning("%s: %s" % [domain_file, warning])
		connection.request("inspect", {}, _on_inspected)


func _on_inspected(reply: Dictionary) -> void:
	if _can_go_on(reply):
		_learn_shared(reply.result.facts)
		_dt = 0
		started.emit()


func _can_go_on(reply: Dictionary, place := "") -> bool:
	if "error" in reply and connection.is_open():
		connection.close(place + reply.error.message)
		_fail(place + reply.error.message)
	return "result" in reply


func _fail(message: String) -> void:
	push_error("GOAP: " + message)
	_drop_orders(message)
	_frame_sent.emit()
	failed.emit(message)


func _drop_orders(cause: String) -> void:
	for entity in _entities.values():
		if is_instance_valid(entity) and entity is GoapAgent:
			entity.drop_orders(cause)


func _refuse(message: String) -> void:
	push_error("GOAP: " + message)
	refused.emit(message)


# Frames


func _take_changes() -> Dictionary:
	var frame := _changes
	var moved := {}
	for entity_name in _entities:
		var at: Variant = _entities[entity_name].body.global_position
		var before: Variant = _positions.get(entity_name)
		if at == before:
			continue
		_positions[entity_name] = at
		var point := [at.x, at.y] if at is Vector2 else [at.x, at.y, at.z]
		if before == null:
			var entry := _entities[entity_name].describe().merged({"position": point})
			frame.get_or_add("add", []).append(entry)
		else:
			moved[entity_name] = point
	frame.positions = moved
	frame.dt = minf(_dt, _MAX_DT)
	_changes = {}
	_dt = 0
	return frame


func _send_frame(frame: Dictionary, is_part := false) -> void:
	connection.request("frame", frame, _on_frame.bind(frame, is_part))


func _on_frame(reply: Dictionary, frame: Dictionary, is_part: bool) -> void:
	if "result" in reply:
		for fault: String in reply.result.get("faults", []):
			_refuse(fault)
		for order: Dictionary in reply.result.orders:
			_hand_out(order)
	elif not connection.is_open():
		return
	elif is_part:
		for entry: Dictionary in frame.get("add", []):
			_drop(entry.name)
		_refuse(reply.error.message)
	else:
		for part in _parts_of(frame):
			_send_frame(part, true)


## A frame is refused whole. Sent again a change at a time, it loses only what is wrong.
static func _parts_of(frame: Dictionary) -> Array[Dictionary]:
	var parts: Array[Dictionary] = []
	for key: String in ["remove", "add", "positions", "facts", "update", "reports"]:
		for item: Variant in frame.get(key, []):
			if frame[key] is Array:
				parts.append({key: [item]})
			elif key != "update":
				parts.append({key: {item: frame[key][item]}})
			else:
				var update: Dictionary = frame.update[item].duplicate()
				for fact: String in update.get("facts", {}):
					parts.append({key: {item: {"facts": {fact: update.facts[fact]}}}})
				update.erase("facts")
				for setting: String in update:
					parts.append({key: {item: {setting: update[setting]}}})
	parts.append({"dt": frame.dt})
	return parts


# Orders


func _hand_out(given: Dictionary) -> void:
	var agent := _entities.get(given.agent) as GoapAgent
	if agent == null or given.agent not in _positions:
		return  # it has left since the frame was sent
	match given.order:
		"walk":
			agent.begin_walk(_order_from(given))
		"start":
			agent.begin_action(_order_from(given))
		"abort":
			agent.abort(int(given.id), given.why)
		"finish":
			for fact: String in given.facts:
				_learn_effect(agent, fact, given.facts[fact])
			agent.finish(int(given.id))


func _order_from(given: Dictionary) -> GoapOrder:
	var order := GoapOrder.new()
	order.id = int(given.id)
	order.target = _body_of(given.target)
	if given.order == "walk":
		order.to = _vector_of(given.to)
		order.reach = given.reach
	else:
		order.action = given.action
		order.duration = given.duration
		order.elapsed = given.elapsed
		for param: String in given.params:
			order.params[param] = _body_of(given.params[param])
	order.reported.connect(_report, CONNECT_ONE_SHOT)
	return order


static func _vector_of(point: Array) -> Variant:
	if point.size() == 2:
		return Vector2(point[0], point[1])
	return Vector3(point[0], point[1], point[2])


func _report(report: Dictionary) -> void:
	_changes.get_or_add("reports", []).append(report)


func _body_of(entity_name: Variant) -> Node:
	return _entities[entity_name].body if entity_name != null and entity_name in _entities else null


# Facts


func _learn_effect(agent: GoapAgent, fact: String, value: Variant) -> void:
	var parts := fact.rsplit(".", true, 1)
	if parts.size() == 2 and parts[0] in _entities:
		_learn_own(_entities[parts[0]], {parts[1]: value})
	elif fact in facts:
		_learn_shared({fact: value})
	else:
		_learn_own(agent, {fact: value})


func _learn_shared(told: Dictionary) -> void:
	var shared := {}
	for fact: String in told:
		if fact.get_basename() == fact or fact.get_basename() not in _entities:
			shared[fact] = told[fact]
	_learn_all(facts, shared, _changes.get("facts", {}))


func _learn_own(entity: GoapEntity, told: Dictionary) -> void:
	_learn_all(entity.facts, told, _unsent_facts_of(entity))


func _unsent_facts_of(entity: GoapEntity) -> Dictionary:
	return _changes.get("update", {}).get(entity.entity_name, {}).get("facts", {})


## What the game has set since, and not yet sent, is newer than what it is told.
static func _learn_all(known: Dictionary, told: Dictionary, unsent: Dictionary) -> void:
	for fact: String in told:
		if fact not in unsent:
			var value: Variant = told[fact]
			# Godot reads every JSON number as a float.
			var is_int: bool = value is float and value == int(value) and known.get(fact) is not float
			known[fact] = int(value) if is_int else value
