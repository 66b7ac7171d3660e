"""The module `http`: a typed client for the operations of an API document."""

from ahpgen.backend.markdown import code
from ahpgen.backend.templating import Templates
from ahpgen.targets.python.extension import Extension
from ahpgen.targets.python.http.groups import groups_of
from ahpgen.targets.python.http.operations import GroupModule
from ahpgen.targets.python.http.service import Service
from ahpgen.targets.python.names import Names

_HTTPX = "httpx2>=2.18,<3"


def extension(names: Names, templates: Templates) -> Extension | None:
    if not (groups := groups_of(names)):
        return None
    service = Service([call.operation for group in groups for call in group.calls], names)
    upload_type = names.upload_type if names.uploads else None
    files = {
        "http/__init__.py": templates.render("http/init.py.j2", groups=groups, upload=upload_type),
        "http/_service.py": templates.render("http/service.py.j2", service=service),
    }
    if names.uploads:
        files["_uploads.py"] = templates.render("http/uploads.py.j2", name=names.upload_type)
    for group in groups:
        module = GroupModule(group, service, names)
        files[f"http/{group.module}.py"] = templates.render("http/group.py.j2", module=module)
    return Extension(files=files, extras={"http": [_HTTPX]}, runtime=("_http",))


def note_methods(names: Names) -> None:
    """Enter each method in the table of names, so that `diff` sees one move to another tag."""
    for group in groups_of(names):
        for name, operation in group.calls:
            path = ".".join(filter(None, ("Client", group.attribute, name)))
            names.note(None, f"operation {code(operation.name)}", path, operation.span)
