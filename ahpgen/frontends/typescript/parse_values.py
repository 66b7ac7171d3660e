"""From tree-sitter's nodes to the syntax of constant expressions."""

from collections.abc import Callable

from tree_sitter import Node

from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.nodes import Expression
from ahpgen.frontends.typescript.reader import (
    MAX_NESTING,
    TOO_DEEP,
    Reader,
    field,
    has_token,
    operands,
)
from ahpgen.ir import Doc


class ValueParser:
    def __init__(
        self,
        reader: Reader,
        parse_type: Callable[[Node], nodes.TypeNode],
        parse_function: Callable[[Node], nodes.FunctionNode],
    ) -> None:
        self._reader = reader
        self._type = parse_type
        self._function = parse_function
        self._depth = 0

    def expression(self, node: Node) -> Expression:
        if self._depth >= MAX_NESTING:
            return nodes.Invalid(TOO_DEEP, self._reader.span(node))
        self._depth += 1
        parsed = self._expression(node)
        self._depth -= 1
        return parsed

    def key(self, node: Node) -> Expression:
        """The name of a property."""
        match node.type:
            case "computed_property_name":
                return self.expression(operands(node)[0])
            case "number":
                return self._reader.number(node)
            case "private_property_identifier":
                return nodes.Invalid("a name with `#` belongs in a class", self._reader.span(node))
        return nodes.Constant(self._reader.name(node))

    def _expression(self, node: Node) -> Expression:
        reader = self._reader
        match kind := node.type:
            case "string":
                return nodes.Constant(reader.name(node))
            case "number":
                return reader.number(node)
            case "true" | "false":
                return nodes.Constant(kind == "true")
            case "null" | "undefined":
                return nodes.Keyword(kind, reader.span(node))
            case "identifier" | "shorthand_property_identifier":
                return nodes.Reference((reader.name(node),), reader.span(node))
            case "member_expression":
                target = self.expression(field(node, "object"))
                name = reader.name(field(node, "property"))
                if isinstance(target, nodes.Reference):
                    return target._replace(parts=(*target.parts, name))
                return nodes.Access(target, nodes.Constant(name))
            case "subscript_expression":
                target = self.expression(field(node, "object"))
                key = self.expression(field(node, "index"))
                match target, key:
                    case nodes.Reference(parts, span), nodes.Constant(str(name)):
                        return nodes.Reference((*parts, name), span)
                return nodes.Access(target, key)
            case "parenthesized_expression" | "non_null_expression" | "satisfies_expression":
                return self.expression(operands(node)[0])
            case "as_expression":
                value, *types = operands(node)
                return self._cast(value, types)
            case "type_assertion":
                arguments, value = operands(node)
                return self._cast(value, operands(arguments))
            case "unary_expression":
                operand = self.expression(field(node, "argument"))
                return nodes.Unary(field(node, "operator").type, operand)
            case "binary_expression":
                return self._chain(node)
            case "template_string":
                pieces = [
                    self.expression(part) if isinstance(part, Node) else part
                    for part in reader.template(node)
                ]
                return pieces[0] if len(pieces) == 1 else nodes.Interpolation(tuple(pieces))
            case "object":
                entries = [self._entry(child, doc) for child, doc in reader.documented(node)]
                return nodes.ObjectLiteral(tuple(entries))
            case "array":
                return nodes.ArrayLiteral(tuple(map(self._item, operands(node))))
            case "call_expression":
                return self._call(node)
            case "arrow_function" | "function_expression" | "method_definition":
                if not (has_token(node, "get") or has_token(node, "set")):
                    return nodes.Cast(self._not_constant(node), self._function(node))
        return self._not_constant(node)

    def _not_constant(self, node: Node) -> nodes.Invalid:
        return nodes.Invalid("this value is not a constant", self._reader.span(node))

    def _cast(self, value: Node, types: list[Node]) -> nodes.Cast:
        is_const = not types or self._reader.text(types[0]) == "const"
        return nodes.Cast(self.expression(value), None if is_const else self._type(types[0]))

    def _chain(self, node: Node) -> nodes.Chain:
        steps = []
        while node.type == "binary_expression":
            steps.append((field(node, "operator").type, self.expression(field(node, "right"))))
            node = field(node, "left")
        return nodes.Chain(self.expression(node), tuple(reversed(steps)))

    def _item(self, node: Node) -> Expression | nodes.Spread:
        if node.type == "spread_element":
            return nodes.Spread(self.expression(operands(node)[0]))
        return self.expression(node)

    def _entry(self, node: Node, doc: Doc) -> nodes.Pair | nodes.Spread:
        span = self._reader.span(node)
        match node.type:
            case "spread_element":
                return nodes.Spread(self.expression(operands(node)[0]))
            case "pair":
                value = self.expression(field(node, "value"))
                return nodes.Pair(self.key(field(node, "key")), value, span, doc)
        name = node.child_by_field_name("name") or node
        return nodes.Pair(self.key(name), self.expression(node), span, doc)

    def _call(self, node: Node) -> Expression:
        function = self._reader.text(field(node, "function"))
        if function in ("Symbol", "Symbol.for"):
            return nodes.Keyword(nodes.UNIQUE_SYMBOL, self._reader.span(node))
        arguments = operands(field(node, "arguments"))
        if function != "Object.freeze" or len(arguments) != 1:
            return self._not_constant(node)
        value = self.expression(arguments[0])
        return value._replace(frozen=True) if isinstance(value, nodes.ObjectLiteral) else value
