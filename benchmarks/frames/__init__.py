"""The worst slice and the worst update, beside another version of the toolkit."""
