"""An imported JSON file, as a module whose value is the file's."""

from ahpgen.diagnostics import Source, Span
from ahpgen.documents import load_json
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.lexical import normal_number
from ahpgen.ir import NO_DOC


def parse_json_file(source: Source) -> nodes.File:
    document = load_json(source)
    start = Span(source)

    def expression(value: object, path: tuple[str | int, ...]) -> nodes.Expression:
        match value:
            case dict():
                pairs = (pair(key, item, (*path, key)) for key, item in value.items())
                return nodes.ObjectLiteral(tuple(pairs))
            case list():
                items = (expression(item, (*path, at)) for at, item in enumerate(value))
                return nodes.ArrayLiteral(tuple(items))
            case float():
                return nodes.Constant(normal_number(value) or 0)
            case str() | int():
                return nodes.Constant(value)
        return nodes.Keyword("null", start)

    def pair(key: str, value: object, path: tuple[str | int, ...]) -> nodes.Pair:
        span = document.span(path, key=True)
        return nodes.Pair(nodes.Constant(key), expression(value, path), span, NO_DOC)

    def constant(name: str, value: nodes.Expression) -> nodes.Declaration:
        return nodes.Declaration(name, nodes.Variable(None, value, True), True, start, NO_DOC)

    whole = nodes.EXPORT_ASSIGNMENT
    keys = document.value if isinstance(document.value, dict) else ()
    statements = [
        constant(whole, expression(document.value, ())),
        *(
            constant(key, nodes.Reference((whole, key), start))
            for key in keys
            if key.isidentifier() and key != "default"
        ),
    ]
    return nodes.File(nodes.Block(tuple(statements)), is_module=True)
