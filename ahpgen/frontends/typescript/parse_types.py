"""From tree-sitter's nodes to the syntax of types."""

import re
from collections.abc import Callable

from tree_sitter import Node

from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.lexical import unescape
from ahpgen.frontends.typescript.nodes import TypeNode
from ahpgen.frontends.typescript.parse_code import CodeParser
from ahpgen.frontends.typescript.parse_values import ValueParser
from ahpgen.frontends.typescript.reader import (
    MAX_NESTING,
    TOO_DEEP,
    Reader,
    field,
    has_token,
    operands,
)
from ahpgen.ir import NO_DOC, Doc

_KEYWORDS = frozenset(
    {"string", "number", "boolean", "null", "undefined", "void", "never", "any", "unknown"}
    | {"object", "bigint", "symbol"}
)
_IMPORT_TYPE = re.compile(r"""import\s*\(.*?(["'])(.*?)\1""", re.DOTALL)
_DOTTED = ("nested_type_identifier", "nested_identifier", "member_expression")
_OPTIONAL_MODIFIERS = {
    "opting_type_annotation": True,
    "adding_type_annotation": True,
    "omitting_type_annotation": False,
}


class TypeParser:
    def __init__(self, reader: Reader, intact: Callable[[Node], Node]) -> None:
        self._reader = reader
        self.values = ValueParser(reader, self.type, self._function)
        self.code = CodeParser(reader, self, intact)
        self._depth = 0
        self._mentions: list[str] = []
        self._inferred: list[str] = []

    def type(self, node: Node) -> TypeNode:
        if self._depth >= MAX_NESTING:
            return nodes.Invalid(TOO_DEEP, self._reader.span(node))
        self._depth += 1
        parsed = self._type(node)
        self._depth -= 1
        return parsed

    def optional_type(self, node: Node, name: str) -> TypeNode | None:
        child = node.child_by_field_name(name)
        return self.type(child) if child else None

    def _type(self, node: Node) -> TypeNode:
        reader = self._reader
        match node.type:
            case "type_annotation" | "parenthesized_type" | "readonly_type":
                return self._type_inside(node)
            case "constraint" | "default_type":
                return self._type_inside(node)
            case "predefined_type" | "type_identifier" | "this_type":
                name = reader.text(node).split()[-1]
                if name in _KEYWORDS:
                    is_unique = reader.text(node).startswith("unique")
                    return nodes.Keyword(
                        nodes.UNIQUE_SYMBOL if is_unique else name, reader.span(node)
                    )
                return self.reference(node)
            case "nested_type_identifier" | "member_expression" | "call_expression":
                return self.reference(node)
            case "generic_type":
                arguments = tuple(map(self.type, operands(field(node, "type_arguments"))))
                return self.reference(field(node, "name"))._replace(arguments=arguments)
            case "literal_type":
                return self._literal(operands(node)[0])
            case "array_type":
                return nodes.ArrayNode(self._type_inside(node), self._is_readonly(node))
            case "union_type":
                return self.union(node)
            case "intersection_type":
                return nodes.IntersectionNode(self._chain(node, None), reader.span(node))
            case "object_type":
                return self._mapped(node) or self.object(node)
            case "tuple_type":
                elements = tuple(map(self._element, operands(node)))
                return nodes.TupleNode(elements, reader.span(node), self._is_readonly(node))
            case "index_type_query":
                return nodes.KeyOf(self._type_inside(node), reader.span(node))
            case "lookup_type":
                target, key = operands(node)
                return nodes.Indexed(self.type(target), self.type(key), reader.span(key))
            case "type_query":
                return self._query(operands(node)[0])
            case "conditional_type":
                return self._conditional(node)
            case "infer_type":
                variable, *constraint = operands(node)
                self._inferred.append(name := reader.name(variable))
                return nodes.InferNode(name, self.type(constraint[0]) if constraint else None)
            case "template_literal_type":
                parts = [
                    self.type(part) if isinstance(part, Node) else part
                    for part in reader.template(node)
                ]
                return nodes.TemplateNode(tuple(parts), reader.span(node))
            case "function_type" | "constructor_type":
                return self._function(node)
        return nodes.Invalid("this is not a TypeScript type", reader.span(node))

    def _is_readonly(self, node: Node) -> bool:
        """The grammar binds `readonly` too loosely, so the text says which array it is about."""
        if not self._reader.follows_word(node, "readonly"):
            return False
        outer = node.parent
        return not (outer and outer.type == "array_type" and outer.start_byte == node.start_byte)

    def _type_inside(self, node: Node) -> TypeNode:
        inner = node.named_child(0)
        return self.type(inner if inner and not inner.is_extra else operands(node)[0])

    def reference(self, node: Node) -> nodes.Reference:
        reader = self._reader
        span = self._reader.span(node)
        names: list[str] = []
        while node.type in _DOTTED:
            last = operands(node)[-1]
            node = operands(node)[0]
            names.insert(0, reader.name(last))
        head = reader.text(node)
        if imported := _IMPORT_TYPE.match(head):
            module = unescape(imported[2])
            reader.specifiers[module] = None
            return nodes.Reference(tuple(names), span, module=module)
        self._mentions.append(head := unescape(head))
        return nodes.Reference((head, *names), span)

    def _literal(self, node: Node) -> TypeNode:
        match self.values.expression(node):
            case nodes.Unary("-", nodes.Constant(int() | float() as number)):
                return nodes.Constant(-number)
            case nodes.Unary(_, nodes.Keyword() | nodes.Invalid() as operand):
                return operand
            case nodes.Constant() | nodes.Keyword() | nodes.Invalid() as literal:
                return literal
        return nodes.Invalid("this is not a TypeScript type", self._reader.span(node))

    def _query(self, node: Node) -> TypeNode:
        if node.type == "instantiation_expression":
            arguments = tuple(map(self.type, operands(field(node, "type_arguments"))))
            return nodes.TypeOf(self.reference(operands(node)[0])._replace(arguments=arguments))
        if node.type != "subscript_expression":
            return nodes.TypeOf(self.reference(node))
        key = field(node, "index")
        index = self.type(key) if key.type == "predefined_type" else self._literal(key)
        return nodes.Indexed(self._query(field(node, "object")), index, self._reader.span(key))

    def union(self, node: Node, comment: Node | None = None) -> TypeNode:
        """`comment` is a doc comment that stands before the first member."""
        return nodes.UnionNode(self._chain(node, comment))

    def _chain(self, node: Node, comment: Node | None) -> tuple[TypeNode, ...]:
        """The operands of a run of one operator, whose tree is as deep as the run is long."""
        operator = node.type
        pending = [node]
        members = []
        while pending:
            node = pending.pop()
            if node.type in (operator, "readonly_type"):
                pending += reversed(node.named_children)
            elif node.type == "comment":
                comment = node if self._reader.is_doc(node) else comment
            else:
                member = self.type(node)
                if comment and isinstance(member, nodes.Constant):
                    member = member._replace(doc=self._reader.doc(comment))
                members.append(member)
                comment = None
        return tuple(members)

    def _element(self, node: Node) -> nodes.Element:
        match node.type:
            case "required_parameter" | "optional_parameter":
                spread = field(node, "name").type == "rest_pattern"
                optional = node.type == "optional_parameter"
                label = self._reader.text(field(node, "name"))
                return nodes.Element(self.type(field(node, "type")), optional, spread, label)
            case "optional_type":
                return nodes.Element(self._type_inside(node), optional=True)
            case "rest_type":
                return nodes.Element(self._type_inside(node), spread=True)
        return nodes.Element(self.type(node))

    def _conditional(self, node: Node) -> nodes.Conditional:
        subject = self.type(field(node, "left"))
        outer = self._inferred
        self._inferred = []
        pattern = self.type(field(node, "right"))
        inferred = tuple(self._inferred)
        self._inferred = outer
        then = self.type(field(node, "consequence"))
        otherwise = self.type(field(node, "alternative"))
        span = self._reader.span(node)
        return nodes.Conditional(subject, pattern, then, otherwise, inferred, span)

    def _function(self, node: Node) -> nodes.FunctionNode:
        function = self.code.function(node)
        self._mentions += function.mentions
        if "infer" in function.mentions:
            function.signature()  # Its `infer` types belong to the test that is being read.
        return function

    def _mapped(self, node: Node) -> nodes.MappedNode | None:
        members = operands(node)
        if len(members) == 1 and members[0].type == "property_signature":
            return self._mapped_without_type(node, members[0])
        if len(members) != 1 or members[0].type != "index_signature":
            return None
        clause = operands(members[0])[0]
        annotation = field(members[0], "type")
        if clause.type != "mapped_type_clause":
            return None
        start = len(self._mentions)
        modifier = self._reader.text(members[0]).partition("[")[0]
        readonly = "-" not in modifier if "readonly" in modifier else None
        return nodes.MappedNode(
            name=self._reader.name(field(clause, "name")),
            keys=self.type(field(clause, "type")),
            rename=self.optional_type(clause, "alias"),
            value=self._type_inside(annotation),
            optional=_OPTIONAL_MODIFIERS.get(annotation.type),
            mentions=frozenset(self._mentions[start:]),
            span=self._reader.span(clause),
            readonly=readonly,
        )

    def _mapped_without_type(self, node: Node, member: Node) -> nodes.MappedNode | None:
        """`repair` passes one off as a field, whose colon stands where the source has `in`."""
        keys = member.child_by_field_name("type")
        if keys is None or self._reader.text(keys).startswith(":"):
            return None
        start = len(self._mentions)
        span = self._reader.span(member)
        modifier = self._reader.text(node)[keys.end_byte - node.start_byte :]
        return nodes.MappedNode(
            name=self._reader.name(field(member, "name")),
            keys=self.type(keys),
            rename=None,
            value=nodes.Keyword("any", span),
            optional="-" not in modifier if "?" in modifier else None,
            mentions=frozenset(self._mentions[start:]),
            span=span,
        )

    def object(self, node: Node) -> nodes.ObjectNode:
        start = len(self._mentions)
        members = [self.member(child, doc) for child, doc in self._reader.documented(node)]
        return nodes.ObjectNode(tuple(filter(None, members)), frozenset(self._mentions[start:]))

    def member(self, node: Node, doc: Doc) -> nodes.Member | None:
        kind = node.type
        if kind in ("call_signature", "construct_signature"):
            return self._function(node)
        if kind == "index_signature" and (key := node.child_by_field_name("index_type")):
            value = self._type_inside(field(node, "type"))
            return nodes.IndexSignature(self.type(key), value, self._reader.span(node))
        if kind not in ("property_signature", "method_signature"):
            invalid = nodes.Invalid("this cannot be a member of a type", self._reader.span(node))
            return nodes.Field(invalid, invalid, False, False, invalid.span, NO_DOC)
        name = field(node, "name")
        span = self._reader.span(name)
        method = kind == "method_signature" and not has_token(node, "get")
        if method and has_token(node, "set"):
            return None
        if method:
            type_: TypeNode | None = self._function(node)
        else:
            type_ = self.optional_type(node, "type") or self.optional_type(node, "return_type")
        type_ = type_ or nodes.Keyword("any", span)
        return nodes.Field(self.values.key(name), type_, has_token(node, "?"), method, span, doc)

    def parameters(self, declaration: Node) -> tuple[nodes.Parameter, ...]:
        listed = declaration.child_by_field_name("type_parameters")
        return tuple(
            nodes.Parameter(
                self._reader.name(field(node, "name")),
                self.optional_type(node, "constraint"),
                self.optional_type(node, "value"),
            )
            for node in (operands(listed) if listed else ())
        )
