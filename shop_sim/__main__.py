from goap.startup import run_command


def run() -> None:
    run_command("shop_sim.cli", "shop-sim")


if __name__ == "__main__":
    run()
