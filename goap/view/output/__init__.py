"""Where frames go: a window, a screenshot or a GIF."""
