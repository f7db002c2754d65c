def run() -> None:
    """Start the `goap` command. Most of a short run is imports, so Ctrl-C often lands there."""
    try:
        from goap.cli.main import main
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    main(prog_name="goap")


if __name__ == "__main__":
    run()
