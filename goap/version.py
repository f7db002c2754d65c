"""The release number, kept apart so that any package can read it."""

VERSION = "0.2.0"
