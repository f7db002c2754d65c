"""Proofs that there is no plan. In each, True is a proof and False proves nothing."""
