extends Node2D
## A guard's body. It carries out orders, and decides nothing: that is all in guards.toml.

const SIGHT := 190.0

var _time_left := 0.0

@onready var agent: GoapAgent = $GoapAgent


func _ready() -> void:
	agent.walk_started.connect(_on_walk_started)
	agent.action_started.connect(_on_action_started)
	agent.action_finished.connect(_on_action_finished)
	agent.aborted.connect(_on_aborted)


func _physics_process(delta: float) -> void:
	if agent.walk:
		global_position = global_position.move_toward(agent.walk.to, agent.speed * delta)
		if global_position.distance_to(agent.walk.to) <= agent.walk.reach:
			agent.walk.done()
	if agent.action:
		_time_left -= delta
		if _time_left <= 0:
			agent.action.done()
	for intruder: Node2D in get_tree().get_nodes_in_group("intruders"):
		if global_position.distance_to(intruder.global_position) < SIGHT:
			agent.world.set_fact("alarm", true)
	queue_redraw()


func _on_walk_started(order: GoapOrder) -> void:
	if order.target:
		_log("goes to " + order.target.name)


func _on_action_started(order: GoapOrder) -> void:
	_time_left = order.duration - order.elapsed


func _on_action_finished(order: GoapOrder) -> void:
	if order.target:
		_log("finishes %s at %s" % [order.action, order.target.name])
		if order.action in ["fetch", "chase"]:
			order.target.get_parent().remove_child(order.target)
			order.target.queue_free()


func _on_aborted(_order: GoapOrder, why: String) -> void:
	_log("stops: " + why)


func _log(text: String) -> void:
	print("%s %s" % [name, text])


func _draw() -> void:
	draw_circle(Vector2.ZERO, SIGHT, Color(1, 1, 1, 0.03))
	if agent.walk:
		draw_dashed_line(Vector2.ZERO, to_local(agent.walk.to), Color(1, 1, 1, 0.3), 2, 6)
	if agent.facts.armed:
		draw_line(Vector2(14, 8), Vector2(24, -16), Color.GOLD, 3)
