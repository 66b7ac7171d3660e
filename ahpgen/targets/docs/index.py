"""The front page, and the list of every type."""

from itertools import groupby

from ahpgen.backend.markdown import code, table, text
from ahpgen.targets.docs.operations import security_table, servers_table
from ahpgen.targets.docs.outline import INDEX, MOVED, TYPE_LIST, Call, Page
from ahpgen.targets.docs.pages import PageWriter, channel_of, listed
from ahpgen.targets.docs.partition import worth_listing
from ahpgen.targets.docs.reference import Reference
from ahpgen.wording import count

_COUNTED = ("Actions", "Commands", "Notifications", "Types")


def index_context(reference: Reference) -> dict[str, object]:
    protocol = reference.protocol
    writer = PageWriter(reference, INDEX)
    entries = sorted(reference.entries, key=lambda entry: entry.title.casefold())
    calls = [(each, each.subject.method) for each in entries if isinstance(each.subject, Call)]
    commands = [entry for entry, method in calls if method.result]
    notifications = [entry for entry, method in calls if not method.result]
    totals = {
        "operation": len(protocol.operations),
        "type": len(protocol.types),
        "action": len(protocol.actions),
        "command": len(commands),
        "notification": len(notifications),
    }
    topics = []
    channels = []
    others = []
    for page in reference.pages:
        link = f"[{text(page.title)}]({page.file})"
        counts = [_count(page, section) for section in _COUNTED]
        if "Operations" in page.sections:
            topics.append((link, _count(page, "Operations"), writer.prose.summary(page.doc.text)))
        elif page.state:
            summary = writer.prose.summary(page.state.doc.text)
            channels.append((link, channel_of(page), summary, *counts[:2]))
        elif list(page.sections) != [MOVED]:
            others.append((link, *counts))
    errors = []
    raised = []
    for error in protocol.error_codes:
        data = writer.spell(error.data) if error.data else ""
        errors.append((str(error.code), code(error.name), writer.prose.cell(error.doc.text), data))
        if raisers := reference.raisers.get(error):
            raised.append(f"{code(error.name)}: {listed(map(writer.to_entry, raisers))}")
    return {
        "type_list": TYPE_LIST if protocol.types else "",
        "version": text(protocol.version or ""),
        "totals": ", ".join(count(number, noun) for noun, number in totals.items() if number),
        "about": [*filter(None, (writer.prose.blocks(each.doc.text) for each in protocol.apis))],
        "topics": table(("Page", "Operations", "Description"), topics),
        "servers": servers_table(writer),
        "security": security_table(writer),
        "channels": table(("Channel", "Address", "State", *_COUNTED[:2]), channels),
        "others": table(("Page", *_COUNTED), others),
        "commands": writer.contents(commands),
        "notifications": writer.contents(notifications),
        "errors": table(("Code", "Name", "Description", "Data"), errors),
        "raised": raised,
        "has_examples": bool(calls or protocol.actions),
    }


def type_list(reference: Reference) -> dict[str, str]:
    """Links to every type, by first letter."""
    links = PageWriter(reference, TYPE_LIST)
    listed_types = worth_listing(list(reference.protocol.types.values()))
    names = sorted((each.name for each in listed_types), key=lambda n: (_initial(n), n.casefold()))
    return {key: " · ".join(map(links.to_type, group)) for key, group in groupby(names, _initial)}


def _initial(name: str) -> str:
    return name[0].upper() if name[:1].isascii() and name[:1].isalpha() else "Other"


def _count(page: Page, section: str) -> str:
    entries = page.sections.get(section)
    return f"[{len(entries)}]({page.file}#{page.anchors[section]})" if entries else ""
