extends Node2D
## Shows each guard's reasons, or what went wrong with the server.

@onready var _caption: Label = $Caption


func _ready() -> void:
	$GoapWorld.failed.connect(_caption.set_text)
	$GoapWorld.started.connect($Timer.start)
	$Timer.timeout.connect(_show_reasons)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		get_tree().reload_current_scene()


func _show_reasons() -> void:
	var lines := PackedStringArray()
	for guard in get_tree().get_nodes_in_group("guards"):
		var reasons: String = await guard.agent.why()
		lines.append("%s: %s" % [guard.name, reasons.replace("\n", " ")])
	_caption.text = "\n".join(lines)
