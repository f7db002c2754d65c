"""Which heuristics and proofs a search gets as it grows. It affects speed, never cost."""
