"""Where our groups of commands differ from Click's."""

from typing import Any

import click

from ahpgen.cli import console


class Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order of use, not of the alphabet."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # Click would exit with 1, which means a finding.
            ctx.exit(console.INTERRUPTED)
