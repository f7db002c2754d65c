from goap.startup import run_command


def run() -> None:
    run_command("goap.cli.main", "goap")


if __name__ == "__main__":
    run()
