"""`ahpgen generate`."""

from ahpgen.cli import console, flags
from ahpgen.cli.build import output_folder, render_all
from ahpgen.diagnostics import Diagnostic
from ahpgen.output.plan import Drift, Plan, plan_output
from ahpgen.output.write import locked, write_output
from ahpgen.sources import display_path


def generate(
    sources: flags.Sources = None,
    out: flags.Out = None,
    package: flags.Package = None,
    targets: flags.Targets = None,
    config_file: flags.ConfigFile = None,
    numbers: flags.Numbers = None,
    exclude: flags.Exclude = None,
) -> None:
    """Write the generated code.

    With no SOURCE, the settings come from ahpgen.yaml. Only files that differ are written, stale
    ones are removed, and nothing is written if a source has an error.
    """
    config = flags.resolve_config(
        sources,
        config_file,
        out=out,
        package=package,
        targets=targets,
        numbers=numbers,
        exclude=exclude,
    )
    folder = output_folder(config)
    rendered = render_all(config)
    with locked(folder, writing=True):
        plans = plan_output(folder, rendered, complete=not (sources or targets))
        write_output(plans)
    for plan in plans:
        _summarise(plan)


def _summarise(plan: Plan) -> None:
    written = removed = 0
    for change in plan.changes:
        if change.obstacle:
            message = f"kept {display_path(change.path)}, which looks generated: {change.obstacle}"
            hint = "Delete it, or take out its header to make it yours."
            console.report([Diagnostic(message, hint=hint, severity="warning")])
        elif change.drift is Drift.STALE:
            removed += 1
        else:
            written += 1
    counts = {"written": written, "removed": removed, "unchanged": len(plan.paths) - written}
    summary = ", ".join(f"{number} {what}" for what, number in counts.items() if number)
    console.say(f"{display_path(plan.folder)}: {summary or 'nothing to write'}")
