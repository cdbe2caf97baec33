"""Help that is grouped by who needs a command, and that lists the methods in the engine's own tables."""

import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import click


class MethodOption(click.Option):
    """In its help, `{normalise.METHODS}` stands for the names in that table."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        def names(found: re.Match[str]) -> str:
            return ", ".join(getattr(import_module(f"teachchip.{found[1]}"), found[2]))

        self.help = re.sub(r"\{(\w+)\.(\w+)\}", names, self.help or "")
        return super().get_help_record(ctx)


class Group(click.Group):
    """Shows each command under its audience, with its summary and the first of its examples."""

    def __init__(
        self, *, audiences: Mapping[str, Sequence[click.Command]], aliases: Mapping[str, str], **options: Any
    ) -> None:
        super().__init__(commands=[command for group in audiences.values() for command in group], **options)
        self.audiences, self.aliases = audiences, aliases

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, self.aliases.get(cmd_name, cmd_name))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for audience, commands in self.audiences.items():
            with formatter.section(audience):
                for command in commands:
                    lines = [line.strip() for line in (command.help or "").splitlines()]
                    example = next(line for line in lines if line.startswith("teachchip "))
                    formatter.write(f"  {command.name:<14}{lines[0]}\n  {'':<14}$ {example}\n")
        formatter.write("\nAdd --help after a command for its options and more examples.\n")
