def setup(simulation):
    simulation.world.record(
        "greeting",
        words="""bonne
journée""",
    )
