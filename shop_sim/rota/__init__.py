"""Finding a cheap rota that keeps a level of service. `search.py` has the outline."""
