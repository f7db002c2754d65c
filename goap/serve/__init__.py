"""`goap serve`: the runtime over JSON-RPC, as docs/engines.md describes."""
