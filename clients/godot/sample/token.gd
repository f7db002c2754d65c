@tool
extends Node2D
## Draws its parent as a disc with a name.

@export var colour := Color.WHITE
@export var radius := 12.0
@export var name_offset := -20.0


func _draw() -> void:
	draw_circle(Vector2.ZERO, radius, colour, true, -1, true)
	var font := ThemeDB.fallback_font
	var corner := Vector2(-60, name_offset)
	draw_string(font, corner, get_parent().name, HORIZONTAL_ALIGNMENT_CENTER, 120, 14, colour)
