"""How both demos scale with the crowd and with the hours."""
