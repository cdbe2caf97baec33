"""Lets `python -m teachchip` stand in for the `teachchip` command."""

from teachchip.cli import main

if __name__ == "__main__":
    main()
