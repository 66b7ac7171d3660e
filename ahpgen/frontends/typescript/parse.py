"""From a file's text to its declarations, imports and exports."""

import re
from collections.abc import Callable, Iterator
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from ahpgen.diagnostics import Diagnostic, InputError, Source
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.nodes import Statement
from ahpgen.frontends.typescript.parse_types import TypeParser
from ahpgen.frontends.typescript.reader import (
    MAX_NESTING,
    TOO_DEEP,
    Reader,
    field,
    has_token,
    operands,
)
from ahpgen.frontends.typescript.repair import may_be_misread, repair, simplify
from ahpgen.ir import NO_DOC, Doc

SYNTAX_HINT = "Check the syntax here and just before; `tsc --noEmit` may say more."
MAX_READINGS = 50

_CHUNK = 4096
_TYPES = ("interface_declaration", "type_alias_declaration", "enum_declaration")
_CLASSES = ("class_declaration", "abstract_class_declaration")
_FUNCTIONS = ("function_declaration", "generator_function_declaration", "function_signature")
_NAMESPACES = ("internal_module", "module")
_WRAPPERS = ("export_statement", "ambient_declaration", "expression_statement")
_DECLARATION_FILE = re.compile(r"\.d\.[cm]?ts$")
_NESTED_GLOBAL = re.compile(r"global\s*[{/]")
_REFERENCE = re.compile(r"""///\s*<reference\s(?:[^>]*\s)?(path|types)\s*=\s*["'](.+?)["']""")
_RESOLUTION_MODE = re.compile(
    r"""["']([^"'\n]+)["'](?:\s*,\s*\{)?\s*(?:with|assert)(?:\s*:)?\s*\{\s*"""
    r"""["']resolution-mode["']\s*:\s*["'](import|require)["']"""
)


@cache
def _language(with_jsx: bool) -> Language:
    grammars = tree_sitter_typescript
    return Language(grammars.language_tsx() if with_jsx else grammars.language_typescript())


def parse_file(source: Source) -> nodes.File:
    # The last line end lets the grammar close a final statement.
    text = simplify(source.text) + "\n"
    root = _parse(text, source)
    if not root.has_error and not may_be_misread(text):
        return _FileParser(source, lambda node: node).file(root)
    with_code = cache(lambda: _parse(repair(text, keep_code=True), source))
    parser = _FileParser(source, lambda node: _twin(node, with_code()))
    return parser.file(_parse(repair(text), source))


def _twin(node: Node, root: Node) -> Node:
    """The node at the same place in another tree, or else the error that has swallowed it."""
    found = root.descendant_for_byte_range(node.start_byte, node.end_byte) or root
    while found.parent and found.type != node.type and not found.has_error:
        found = found.parent
    if (found.type, found.start_byte) != (node.type, node.start_byte):
        return _first_error(found)
    return found


def _parse(text: str, source: Source) -> Node:
    """Recovery can scan to the end of the file again for each error, so reading is rationed."""
    data = text.encode()
    reads_left = MAX_READINGS * (len(data) // _CHUNK + 100)

    def read(offset: int, _: object) -> bytes:
        nonlocal reads_left
        reads_left -= 1
        return data[offset : offset + _CHUNK] if reads_left >= 0 else b""

    root = Parser(_language(source.path.endswith(".tsx"))).parse(read).root_node
    if reads_left < 0:
        span = Reader(source).span_at(min(_first_error(root).start_byte, len(source.text)))
        raise InputError(Diagnostic("too many syntax errors, from here on", span, SYNTAX_HINT))
    return root


class _FileParser:
    def __init__(self, source: Source, intact: Callable[[Node], Node]) -> None:
        self._source = source
        self._reader = Reader(source)
        self._types = TypeParser(self._reader, intact)
        self._errors: list[Diagnostic] = []
        self._stray_errors: list[Diagnostic] = []
        self._modes: dict[str, str] = {}
        self._companions: list[str] = []
        self._depth = 0

    def file(self, root: Node) -> nodes.File:
        is_module = False
        type_packages = []
        for node in root.named_children:
            if node.type in ("import_statement", "export_statement"):
                is_module = True
                break
            if node.type == "comment" and (named := _REFERENCE.match(self._reader.text(node))):
                if named[1] == "types":
                    type_packages.append(named[2])
                else:
                    self._companions.append(path := f"./{named[2]}")
                    self._reader.specifiers[path] = None
        if root.is_error:
            self._stray(root)
            body = nodes.Block(())
        else:
            body = self._block(root, ambient=bool(_DECLARATION_FILE.search(self._source.path)))
        if "resolution-mode" in self._source.text:
            self._modes.update(_RESOLUTION_MODE.findall(self._source.text))
        return nodes.File(
            body,
            is_module,
            specifiers=tuple(self._reader.specifiers),
            errors=tuple(self._errors),
            stray_errors=tuple(self._stray_errors),
            modes=self._modes,
            companions=tuple(self._companions),
            type_packages=tuple(type_packages),
        )

    def _block(self, block: Node, ambient: bool) -> nodes.Block:
        if self._depth >= MAX_NESTING:
            self._too_deep(block)
            return nodes.Block(())
        self._depth += 1
        statements: list[Statement] = []
        lists_exports = False
        for node, doc in self._reader.documented(block):
            inner, declared = _unwrap(node)
            if node.has_error and not self._is_harmless(node, inner):
                statements += self._broken(node, inner)
            elif inner.type == "export_statement":
                lists_exports = True
                statements += self._export(inner, doc)
            else:
                exported = node.type == "export_statement"
                found = list(self._statement(inner, doc, exported, ambient or declared))
                statements += _as_default(found) if has_token(node, "default") else found
        if block.has_error and block.children[-1].is_missing:
            self._stray(block.children[-1])
        self._depth -= 1
        return nodes.Block(tuple(statements), ambient and not lists_exports)

    # Syntax errors

    def _is_harmless(self, statement: Node, inner: Node) -> bool:
        """Whether the errors lie in a function's signature, or in a block that finds its own."""
        body = inner.child_by_field_name("body")
        if inner.type in _CLASSES + _FUNCTIONS:
            return not (body and body.has_error)
        block = body if inner.type in _NAMESPACES else inner
        if block is None or block.type != "statement_block":
            return False
        return _first_error(statement).start_byte > block.start_byte

    def _broken(self, statement: Node, inner: Node) -> Iterator[Statement]:
        name = inner.child_by_field_name("name") if inner.type in _TYPES else None
        if name is None:
            self._stray(statement)
            return
        error = self._error(statement)
        assert error.span
        body = nodes.Alias((), nodes.Invalid(error.message, error.span))
        yield self._declaration(name, body, statement.type == "export_statement", NO_DOC)

    def _stray(self, node: Node) -> None:
        # After a broken statement, recovery leaves debris that is no news.
        if not self._errors or not _follows_error(node):
            self._stray_errors.append(self._error(node))

    def _too_deep(self, node: Node) -> None:
        self._errors.append(Diagnostic(TOO_DEEP, self._reader.span(node)))
        self._stray_errors.append(self._errors[-1])

    def _error(self, node: Node) -> Diagnostic:
        culprit = _first_error(node)
        if culprit.is_missing:
            missing = "a name or a type" if culprit.is_named else f"`{culprit.type}`"
            message = f"syntax error: expected {missing}"
        else:
            shown = self._reader.text(culprit).partition("\n")[0][:40].strip()
            visible = shown[:1].isprintable()
            place = f"`{shown}`" if visible else f"the character U+{ord(shown[0]):04X}"
            message = f"syntax error at {place}"
        offset = min(culprit.start_byte, len(self._source.text))
        self._errors.append(Diagnostic(message, self._reader.span_at(offset), SYNTAX_HINT))
        return self._errors[-1]

    # Declarations

    def _statement(
        self, node: Node, doc: Doc, exported: bool, ambient: bool
    ) -> Iterator[Statement]:
        kind = node.type
        if kind in _TYPES:
            yield self._declaration(field(node, "name"), self._type(node), exported, doc)
        elif kind == "import_statement":
            yield from self._import(node)
        elif kind == "import_alias":
            name, target = operands(node)
            yield nodes.Import(self._reader.name(name), reference := self._types.reference(target))
            if exported:
                yield nodes.Export(self._reader.name(name), reference)
        elif kind in ("lexical_declaration", "variable_declaration"):
            yield from self._variables(node, doc, exported)
        elif kind in _CLASSES + _FUNCTIONS:
            if named := node.child_by_field_name("name"):
                code = self._types.code.declaration(node, is_class=kind in _CLASSES)
                yield self._declaration(named, code, exported, doc if code.is_class else NO_DOC)
        elif kind in _NAMESPACES:
            yield self._namespace(node, doc, exported, ambient)
        elif kind == "statement_block" and node.parent and has_token(node.parent, "global"):
            yield nodes.Augmentation(None, self._block(node, True), self._reader.span(node))
        elif kind == "labeled_statement" and _NESTED_GLOBAL.match(self._reader.text(node)):
            body = self._block(field(node, "body"), True)
            yield nodes.Augmentation(None, body, self._reader.span(node))
        elif node.has_error:
            self._stray(node)

    def _declaration(
        self, name: Node, body: nodes.Body, exported: bool, doc: Doc
    ) -> nodes.Declaration:
        reader = self._reader
        return nodes.Declaration(reader.name(name), body, exported, reader.span(name), doc)

    def _type(self, node: Node) -> nodes.Body:
        types = self._types
        if node.type == "enum_declaration":
            members = self._reader.documented(field(node, "body"))
            return nodes.Enum(tuple(self._enum_member(*member) for member in members))
        children = node.named_children
        if node.type == "interface_declaration":
            clauses = [child for child in children if child.type == "extends_type_clause"]
            bases = tuple(types.type(base) for clause in clauses for base in operands(clause))
            body = types.object(field(node, "body"))
            return nodes.Interface(types.parameters(node), bases, body)
        value = field(node, "value")
        if value.type != "union_type":
            return nodes.Alias(types.parameters(node), types.type(value))
        before = children[children.index(value) - 1]
        comment = before if before.type == "comment" and self._reader.is_doc(before) else None
        return nodes.Alias(types.parameters(node), types.union(value, comment))

    def _enum_member(self, node: Node, doc: Doc) -> nodes.EnumMember:
        value = None
        if node.type == "enum_assignment":
            value = self._types.values.expression(field(node, "value"))
            node = field(node, "name")
        name = operands(node)[0] if node.type == "computed_property_name" else node
        return nodes.EnumMember(self._reader.name(name), value, self._reader.span(node), doc)

    def _variables(self, node: Node, doc: Doc, exported: bool) -> Iterator[Statement]:
        for declarator, own_doc in self._reader.documented(node):
            name = field(declarator, "name")
            value = declarator.child_by_field_name("value")
            if name.type == "identifier":
                variable = nodes.Variable(
                    self._types.optional_type(declarator, "type"),
                    self._types.values.expression(value) if value else None,
                    has_token(node, "const"),
                )
                yield self._declaration(name, variable, exported, own_doc if own_doc.text else doc)

    def _namespace(self, node: Node, doc: Doc, exported: bool, ambient: bool) -> Statement:
        name = field(node, "name")
        block = node.child_by_field_name("body")
        span = self._reader.span(name)
        outermost, *nested = self._types.reference(name).parts
        self._depth += len(nested)
        body = self._block(block, ambient) if block else nodes.Block(())
        nested_fits = self._depth <= MAX_NESTING
        self._depth -= len(nested)
        if name.type == "string":
            return nodes.Augmentation(self._module(name), body, span)
        for inner in reversed(nested if nested_fits else ()):
            body = nodes.Block((nodes.Declaration(inner, body, True, span, doc),))
        return nodes.Declaration(outermost, body, exported, span, doc)

    # Imports and exports

    def _module(self, node: Node) -> str:
        specifier = self._reader.name(node)
        self._reader.specifiers[specifier] = None
        return specifier

    def _import(self, node: Node) -> Iterator[nodes.Import]:
        reader = self._reader
        clause = operands(node)[0]
        required = clause.type == "import_require_clause"
        module = self._module(field(clause if required else node, "source"))

        def whole(name: Node, *parts: str) -> nodes.Import:
            target = nodes.Reference(parts, reader.span(name), module=module)
            return nodes.Import(reader.name(name), target)

        if clause.type == "string":
            self._companions.append(module)
        if required:
            self._modes[module] = "require"
            yield whole(operands(clause)[0])
        for child in operands(clause) if clause.type == "import_clause" else ():
            if child.type == "identifier":
                yield whole(child, "default")
            elif child.type == "namespace_import":
                yield whole(operands(child)[0])
            else:
                yield from (nodes.Import(*each) for each in self._specifiers(child, module))

    def _specifiers(self, node: Node, module: str | None) -> Iterator[tuple[str, nodes.Reference]]:
        reader = self._reader
        for specifier in operands(node):
            name = field(specifier, "name")
            alias = specifier.child_by_field_name("alias")
            target = nodes.Reference((reader.name(name),), reader.span(name), (), module)
            yield reader.name(alias) if alias else target.parts[0], target

    def _export(self, node: Node, doc: Doc) -> Iterator[Statement]:
        """An export that declares nothing under a name of its own."""
        source = node.child_by_field_name("source")
        module = self._module(source) if source else None
        first = operands(node)[0]
        if first.type == "export_clause":
            yield from (nodes.Export(*each) for each in self._specifiers(first, module))
        elif source:
            name = self._reader.name(first.children[-1]) if first != source else None
            yield nodes.Export(name, nodes.Reference((), self._reader.span(source), (), module))
        elif not has_token(node, "namespace"):
            name = "default" if has_token(node, "default") else nodes.EXPORT_ASSIGNMENT
            value = self._types.values.expression(first)
            if isinstance(value, nodes.Reference):
                yield nodes.Export(name, value)
            else:
                variable = nodes.Variable(None, value, constant=True)
                yield nodes.Declaration(name, variable, True, self._reader.span(first), doc)


def _unwrap(node: Node) -> tuple[Node, bool]:
    """What `export` and `declare` stand in front of, and whether `declare` is there."""
    declared = False
    while (kind := node.type) in _WRAPPERS:
        declared = declared or kind == "ambient_declaration"
        if kind == "export_statement":
            inner = node.child_by_field_name("declaration")
        else:
            inner = next(iter(operands(node)), None)
        if inner is None:
            break
        node = inner
    return node, declared


def _as_default(statements: list[Statement]) -> Iterator[Statement]:
    for statement in statements:
        if isinstance(statement, nodes.Declaration):
            yield statement._replace(exported=False)
            yield nodes.Export("default", nodes.Reference((statement.name,), statement.span))


def _first_error(node: Node) -> Node:
    """The innermost node of the first syntax error."""
    while inner := next((child for child in node.children if child.has_error), None):
        if node.is_error and inner.is_error and inner.child_count == 0:
            return inner
        node = inner
    return node


def _follows_error(node: Node) -> bool:
    """Whether an error lies between this node and the last whole declaration before it."""
    earlier = node.prev_sibling
    while earlier and not earlier.has_error:
        if earlier.type == "export_statement" or _unwrap(earlier)[0].type in _TYPES:
            return False
        earlier = earlier.prev_sibling
    return earlier is not None
