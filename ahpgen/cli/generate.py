"""`ahpgen generate`."""

from typing import Annotated

import typer

from ahpgen.api import generating
from ahpgen.api.settings import resolve_config
from ahpgen.cli import console, flags
from ahpgen.cli.progress import showing_steps
from ahpgen.sources import display_path


def generate(
    sources: flags.Sources = None,
    out: flags.Out = None,
    package: flags.Package = None,
    targets: flags.Targets = None,
    config_file: flags.ConfigFile = None,
    numbers: flags.Numbers = None,
    exclude: flags.Exclude = None,
    include: flags.Include = None,
    skip_unsupported: flags.SkipUnsupported = None,
    all_warnings: flags.AllWarnings = False,
    watch: Annotated[
        bool,
        typer.Option("--watch", help="Run again when a source, an import or the config changes."),
    ] = False,
) -> None:
    """Write the generated code.

    With no SOURCE, the settings come from ahpgen.yaml. Only files that differ are written, stale
    ones are removed, and nothing is written if a source has an error.
    """

    def run() -> generating.GenerateResult:
        with showing_steps() as on_progress:
            result = generating.generate(
                sources,
                config=config_file,
                out=out,
                package=package,
                targets=targets,
                numbers=numbers,
                exclude=exclude,
                include=include,
                skip_unsupported=skip_unsupported,
                on_progress=on_progress,
            )
        console.report(result.warnings, unfolded=all_warnings)
        for each in result.folders:
            _summarise(each)
        return result

    if watch:
        from ahpgen.cli import watch as watching

        if sources:
            generating.output_folder(resolve_config(sources, config_file, out=out))
        watching.watch(
            lambda: resolve_config(sources, config_file, package=package, targets=targets), run
        )
    run()


def _summarise(folder: generating.Folder) -> None:
    console.say(*(f"removed {display_path(path)}" for path in folder.removed))
    groups = {"written": folder.written, "removed": folder.removed, "unchanged": folder.unchanged}
    summary = ", ".join(f"{len(paths)} {what}" for what, paths in groups.items() if paths)
    console.say(f"{display_path(folder.path)}: {summary or 'nothing to write'}")
