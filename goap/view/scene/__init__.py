"""What a game implements to be shown, and the pen that draws it in world cells."""
