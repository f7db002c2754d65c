class_name GoapAgent
extends GoapEntity
## Plans for its parent, and gives it orders to carry out.

## Move the body to within `order.reach` of `order.to`, then call `order.done()`.
signal walk_started(order: GoapOrder)
## Play `order.action`, then call `order.done()`.
signal action_started(order: GoapOrder)
## The action took effect, and [member facts] has what it set.
signal action_finished(order: GoapOrder)
## Stop this walk or action.
signal aborted(order: GoapOrder, why: String)

## In the world's units a second. Plans price walks by it, and the game does the moving.
@export var speed := 1.0:
	set(value):
		speed = value
		update({"speed": value})
## The domain's actions and goals that it starts with. Empty means all.
@export var actions := PackedStringArray()
@export var goals := PackedStringArray()
## As in `{"weapon": 5}`: it knows only things with that tag that it has seen, up to that many.
@export var memory := {}

## The orders that are open, or null.
var walk: GoapOrder
var action: GoapOrder


func _exit_tree() -> void:
	super()
	drop_orders("it has left the world")


## Any keys of a frame's `update` but facts, as in `{"paused": true}` or `{"interrupt": "hit"}`.
func update(changes: Dictionary) -> void:
	if is_instance_valid(world):
		world.update_of(self).merge(changes, true)


func see(entity: GoapEntity) -> void:
	if is_instance_valid(world):
		world.update_of(self).get_or_add("sees", []).append(entity.entity_name)


## Its reasons, as sentences. Use with `await`.
func why() -> String:
	var reply := await world.ask("why", {"agent": entity_name})
	return reply.result.text if "result" in reply else reply.error.message


func describe() -> Dictionary:
	var entry := super().merged({"agent": true, "speed": speed, "memory": memory})
	if not actions.is_empty():
		entry.actions = actions
	if not goals.is_empty():
		entry.goals = goals
	return entry


# Called by the world


func begin_walk(order: GoapOrder) -> void:
	walk = order
	order.reported.connect(_forget_walk, CONNECT_ONE_SHOT)
	walk_started.emit(order)


func begin_action(order: GoapOrder) -> void:
	action = order
	action_started.emit(order)


func finish(id: int) -> void:
	var order := _close(id)
	if order:
		action_finished.emit(order)


func abort(id: int, cause: String) -> void:
	var order := _close(id)
	if order:
		aborted.emit(order, cause)


func drop_orders(cause: String) -> void:
	for order: GoapOrder in [walk, action]:
		if order:
			abort(order.id, cause)


func _forget_walk(report: Dictionary) -> void:
	_close(report.id)


func _close(id: int) -> GoapOrder:
	var order: GoapOrder = null
	if walk and walk.id == id:
		order = walk
		walk = null
	elif action and action.id == id:
		order = action
		action = null
	return order
