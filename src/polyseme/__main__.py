from polyseme.apps.process import stop_at_once


def main() -> None:
    stop_at_once()  # Before the other imports, which Ctrl-C would end with a traceback.
    from polyseme.apps import cli

    cli.main()


if __name__ == "__main__":
    main()
