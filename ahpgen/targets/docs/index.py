"""The front page, and the list of every type."""

from itertools import groupby

from ahpgen.backend.markdown import code, table, text
from ahpgen.targets.docs.outline import INDEX, TYPE_LIST, Call, Page
from ahpgen.targets.docs.pages import PageWriter, channel_of, listed
from ahpgen.targets.docs.reference import Reference
from ahpgen.wording import count

_COUNTED = ("Actions", "Commands", "Notifications", "Types")


def index_context(reference: Reference) -> dict[str, object]:
    protocol, pages = reference.protocol, reference.outline.pages
    writer = PageWriter(reference, INDEX)
    calls = sorted(
        (entry for entry in reference.entries if isinstance(entry.subject, Call)),
        key=lambda entry: entry.title.casefold(),
    )
    commands = [e for e in calls if isinstance(e.subject, Call) and e.subject.method.result]
    totals = {
        "type": len(protocol.types),
        "action": len(protocol.actions),
        "command": len(commands),
        "notification": len(calls) - len(commands),
    }
    channels = [
        (
            _page_link(page),
            channel_of(page),
            writer.prose.summary(page.state.doc.text),
            *_counts(page)[:2],
        )
        for page in pages
        if page.state
    ]
    others = [(_page_link(page), *_counts(page)) for page in pages if not page.state]
    errors = [
        (
            str(error.code),
            code(error.name),
            writer.prose.cell(error.doc.text),
            writer.links.spell(error.data) if error.data else "",
        )
        for error in protocol.error_codes
    ]
    raised = [
        f"{code(error.name)}: {listed(map(writer.links.to_entry, reference.raisers[error]))}"
        for error in protocol.error_codes
        if error in reference.raisers
    ]
    return {
        "version": text(protocol.version or ""),
        "totals": ", ".join(count(number, noun) for noun, number in totals.items() if number),
        "channels": table(("Channel", "Address", "State", *_COUNTED[:2]), channels),
        "others": table(("Page", *_COUNTED), others),
        "commands": writer.contents(commands),
        "notifications": writer.contents([entry for entry in calls if entry not in commands]),
        "errors": table(("Code", "Name", "Description", "Data"), errors),
        "raised": raised,
        "has_examples": bool(calls or protocol.actions),
    }


def type_list(reference: Reference) -> dict[str, str]:
    """Links to every type, by first letter."""
    links = PageWriter(reference, TYPE_LIST).links
    names = sorted(reference.protocol.types, key=lambda name: (_initial(name), name.casefold()))
    return {key: " · ".join(map(links.to_type, group)) for key, group in groupby(names, _initial)}


def _initial(name: str) -> str:
    return name[0].upper() if name[:1].isascii() and name[:1].isalpha() else "Other"


def _page_link(page: Page) -> str:
    return f"[{text(page.title)}]({page.file})"


def _counts(page: Page) -> tuple[str, ...]:
    return tuple(
        f"[{len(page.sections[title])}]({page.file}#{page.anchors[title]})"
        if title in page.sections
        else ""
        for title in _COUNTED
    )
