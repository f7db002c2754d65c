from goap.startup import run_command


def run() -> None:
    run_command("survival_sim.cli", "survival-sim")


if __name__ == "__main__":
    run()
