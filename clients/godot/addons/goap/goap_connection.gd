class_name GoapConnection
extends RefCounted
## A `goap serve` process, and JSON-RPC over its pipes. No call waits for it.

## The server could not start, or has ended or hung. Every request then gets this as its error.
signal lost(why: String)

# A pipe takes a write of this size whole or not at all. Godot does not say how much of one went.
const _ATOMIC_WRITE := 512
const _READ_SIZE := 16384

## Seconds that a reply may take.
var timeout := 30.0

var _pid := 0
var _stdio: FileAccess
var _stderr: FileAccess
var _why_closed := "the server has not been started"
var _unwritten := PackedByteArray()
var _partial_line := ""
var _complaints := PackedByteArray()
var _callbacks: Array[Callable] = []  # replies come in order
var _last_id := 0
var _silence := 0.0
var _polled_at := 0


func open(command: PackedStringArray) -> void:
	var process := {}
	if not command.is_empty():
		process = OS.execute_with_pipe(command[0], command.slice(1), false)
	if process.is_empty():
		_lose("cannot start `%s`" % " ".join(command))
		return
	_pid = process.pid
	_stdio = process.stdio
	_stderr = process.stderr
	_why_closed = "`%s` has ended, or could not start" % " ".join(command)
	_polled_at = Time.get_ticks_usec()


## Ends the server. Should the game crash instead, the server ends on seeing its pipes close.
func close(why := "the server has been stopped") -> void:
	if not is_open():
		return
	_stdio = null
	_stderr = null
	_why_closed = why
	if OS.is_process_running(_pid):
		OS.kill(_pid)
	while is_busy():
		_callbacks.pop_front().call({"error": {"message": why}})


func is_open() -> bool:
	return _stdio != null


func is_busy() -> bool:
	return not _callbacks.is_empty()


func get_process_id() -> int:
	return _pid


## A later [method poll] calls [param on_reply] with the reply, which has `result` or `error`.
func request(method: String, params: Dictionary, on_reply: Callable) -> void:
	if not is_open():
		on_reply.call_deferred({"error": {"message": _why_closed}})
		return
	_last_id += 1
	_callbacks.append(on_reply)
	var message := {"jsonrpc": "2.0", "id": _last_id, "method": method, "params": params}
	var line := JSON.stringify(message, "", false, true) + "\n"  # unsorted, and not rounded
	_unwritten.append_array(line.to_utf8_buffer())
	_write()


func poll() -> void:
	if not is_open():
		return
	var is_running := OS.is_process_running(_pid)  # asked first, so that its last words are read
	_complaints.append_array(_read(_stderr))
	_complaints = _complaints.slice(-_READ_SIZE)
	_count_silence()
	if is_running:
		_write()
	_take_replies()
	if not is_open():
		return
	if not is_running:
		_lose((_why_closed + "\n" + _complaints.get_string_from_utf8()).strip_edges())
	elif _silence > timeout:
		_lose("the server gave no reply in %s s" % timeout)


func _count_silence() -> void:
	var now := Time.get_ticks_usec()
	# A stop at a breakpoint is not the server's silence.
	_silence = _silence + minf((now - _polled_at) / 1e6, 0.25) if is_busy() else 0.0
	_polled_at = now


func _write() -> void:
	var done := 0
	while done < _unwritten.size():
		if not _stdio.store_buffer(_unwritten.slice(done, done + _ATOMIC_WRITE)):
			break  # the pipe is full
		done += _ATOMIC_WRITE
	_unwritten = _unwritten.slice(done)


func _read(pipe: FileAccess) -> PackedByteArray:
	var bytes := PackedByteArray()
	var piece := pipe.get_buffer(_READ_SIZE)
	while not piece.is_empty():
		bytes.append_array(piece)
		piece = pipe.get_buffer(_READ_SIZE)
	return bytes


func _take_replies() -> void:
	var text := _read(_stdio).get_string_from_ascii()
	if text.is_empty():
		return
	var lines := (_partial_line + text).split("\n")
	_partial_line = lines[-1]
	var json := JSON.new()
	for line in lines.slice(0, -1):
		if not is_open():
			return
		if json.parse(line) != OK or not _is_reply(json.data):
			_lose("the server wrote something that is no reply: " + line.left(200))
			return
		_silence = 0
		_callbacks.pop_front().call(json.data)


func _is_reply(message: Variant) -> bool:
	return is_busy() and message is Dictionary and ("result" in message or "error" in message)


func _lose(why: String) -> void:
	_why_closed = why
	close(why)
	lost.emit(why)
