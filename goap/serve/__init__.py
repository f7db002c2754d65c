"""`goap serve`: the runtime over JSON-RPC, as docs/protocol.md describes."""
