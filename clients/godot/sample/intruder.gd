extends Node2D
## Steals any weapon that it touches. It follows its route until an arrow key takes over.

const SPEED := 110.0
const REACH := 20.0

@export var route := PackedVector2Array()
@export var wait := 0.0


func _physics_process(delta: float) -> void:
	wait -= delta
	var steering := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	if steering:
		route.clear()
		position = (position + steering * SPEED * delta).clamp(Vector2.ZERO, Vector2(960, 470))
	elif wait <= 0 and not route.is_empty():
		position = position.move_toward(route[0], SPEED * delta)
		if position == route[0]:
			route.remove_at(0)
	for weapon: Node2D in get_tree().get_nodes_in_group("weapons"):
		if position.distance_to(weapon.position) < REACH:
			print("%s steals %s" % [name, weapon.name])
			weapon.queue_free()
