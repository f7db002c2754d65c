class_name GoapOrder
extends RefCounted
## A walk or an action for the game to carry out. Report on it once; a late report does nothing.

signal reported(report: Dictionary)

var id: int
## The body that it is aimed at. It is null for none, and for an entity of the domain file.
var target: Node

## For a walk: a Vector2 or a Vector3, and how near to it is near enough.
var to: Variant
var reach: float

## For an action: its name, and the bodies of its parameters by their names.
var action: String
var params: Dictionary
var duration: float
## Seconds of it already played, which is 0 unless it comes from a saved game.
var elapsed: float


func done() -> void:
	reported.emit({"id": id, "status": "done"})


func fail(why := "") -> void:
	reported.emit({"id": id, "status": "failed", "why": why})
