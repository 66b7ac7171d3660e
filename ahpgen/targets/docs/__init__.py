"""The `docs` target: a Markdown reference, written for GitHub's renderer."""

from ahpgen.backend.markdown import text
from ahpgen.backend.templating import Templates
from ahpgen.ir import Protocol
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.docs.index import index_context, type_list
from ahpgen.targets.docs.outline import INDEX, TYPE_LIST
from ahpgen.targets.docs.pages import PageWriter, SectionView, channel_of
from ahpgen.targets.docs.reference import Reference


def render(protocol: Protocol, options: TargetOptions) -> Files:
    templates = Templates("docs", options)
    reference = Reference(protocol)
    files = {}
    for page in reference.pages:
        writer = PageWriter(reference, page.file)
        sections = [SectionView(title, page, writer) for title in page.sections]
        # A `#` at the end of a heading would be dropped, and the anchor with it.
        title = text(page.title).replace("#", "\\#")
        files[page.file] = templates.render(
            "page.md.j2",
            index=INDEX,
            title=title,
            channel=channel_of(page),
            about=writer.prose.blocks(page.doc.text),
            sections=sections,
        )
    if protocol.types:
        files[TYPE_LIST] = templates.render("types.md.j2", index=INDEX, groups=type_list(reference))
    return files | {INDEX: templates.render("index.md.j2", **index_context(reference))}
