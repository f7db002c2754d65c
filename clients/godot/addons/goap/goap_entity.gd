class_name GoapEntity
extends Node
## Tells the planner of its parent, a Node2D or a Node3D, for as long as that is in the tree.

## By default, the first [GoapWorld] in the tree.
@export var world: GoapWorld
## By default the parent's name, with a number if that is taken.
@export var entity_name := ""
@export var tags := PackedStringArray()
## Its facts at the start, and then as last set. Change them with [method set_fact].
@export var facts := {}
## How many agents may reserve it at once.
@export var capacity := 1

var body: Node


func _ready() -> void:
	body = get_parent()
	facts = facts.duplicate()  # the instances of a scene share what it exports
	if not is_instance_valid(world):
		world = get_tree().get_first_node_in_group(GoapWorld.GROUP)
	if world == null:
		push_error("%s: there is no GoapWorld in the tree" % get_path())
	elif body is not Node2D and body is not Node3D:
		push_error("%s: its parent must be a Node2D or a Node3D" % get_path())
	else:
		world.add_entity(self)


func _exit_tree() -> void:
	if is_instance_valid(world):
		world.remove_entity(self)
	request_ready()  # so that it joins again if it comes back


func set_fact(fact: String, value: Variant) -> void:
	facts[fact] = value
	if is_instance_valid(world):
		world.update_of(self).get_or_add("facts", {})[fact] = value


## Its entry in a frame's `add`, apart from the position.
func describe() -> Dictionary:
	return {"name": entity_name, "tags": tags, "facts": facts, "capacity": capacity}
