"""From tree-sitter's nodes to the syntax of constant expressions."""

from collections.abc import Callable

from tree_sitter import Node

from ahpgen.frontends.typescript import syntax
from ahpgen.frontends.typescript.reader import MAX_NESTING, TOO_DEEP, Reader, field, operands
from ahpgen.frontends.typescript.syntax import Expression
from ahpgen.ir import Doc


class ValueParser:
    def __init__(self, reader: Reader, parse_type: Callable[[Node], syntax.TypeNode]) -> None:
        self._reader = reader
        self._type = parse_type
        self._depth = 0

    def expression(self, node: Node) -> Expression:
        if self._depth >= MAX_NESTING:
            return syntax.Invalid(TOO_DEEP, self._reader.span(node))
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
        return syntax.Constant(self._reader.name(node))

    def _expression(self, node: Node) -> Expression:
        reader = self._reader
        match kind := node.type:
            case "string":
                return syntax.Constant(reader.name(node))
            case "number":
                return reader.number(node)
            case "true" | "false":
                return syntax.Constant(kind == "true")
            case "null" | "undefined":
                return syntax.Keyword(kind, reader.span(node))
            case "identifier" | "shorthand_property_identifier":
                return syntax.Reference((reader.name(node),), reader.span(node))
            case "member_expression":
                target = self.expression(field(node, "object"))
                name = reader.name(field(node, "property"))
                if isinstance(target, syntax.Reference):
                    return target._replace(parts=(*target.parts, name))
                return syntax.Access(target, syntax.Constant(name))
            case "subscript_expression":
                target = self.expression(field(node, "object"))
                key = self.expression(field(node, "index"))
                match target, key:
                    case syntax.Reference(parts, span), syntax.Constant(str(name)):
                        return syntax.Reference((*parts, name), span)
                return syntax.Access(target, key)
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
                return syntax.Unary(field(node, "operator").type, operand)
            case "binary_expression":
                return self._chain(node)
            case "template_string":
                pieces = [
                    self.expression(part) if isinstance(part, Node) else part
                    for part in reader.template(node)
                ]
                return pieces[0] if len(pieces) == 1 else syntax.Interpolation(tuple(pieces))
            case "object":
                entries = [self._entry(child, doc) for child, doc in reader.documented(node)]
                return syntax.ObjectLiteral(tuple(entries))
            case "array":
                return syntax.ArrayLiteral(tuple(map(self._item, operands(node))))
            case "call_expression":
                return self._call(node)
        return self._not_constant(node)

    def _not_constant(self, node: Node) -> syntax.Invalid:
        return syntax.Invalid("this value is not a constant", self._reader.span(node))

    def _cast(self, value: Node, types: list[Node]) -> syntax.Cast:
        is_const = not types or self._reader.text(types[0]) == "const"
        return syntax.Cast(self.expression(value), None if is_const else self._type(types[0]))

    def _chain(self, node: Node) -> syntax.Chain:
        steps = []
        while node.type == "binary_expression":
            steps.append((field(node, "operator").type, self.expression(field(node, "right"))))
            node = field(node, "left")
        return syntax.Chain(self.expression(node), tuple(reversed(steps)))

    def _item(self, node: Node) -> Expression | syntax.Spread:
        if node.type == "spread_element":
            return syntax.Spread(self.expression(operands(node)[0]))
        return self.expression(node)

    def _entry(self, node: Node, doc: Doc) -> syntax.Pair | syntax.Spread:
        span = self._reader.span(node)
        match node.type:
            case "spread_element":
                return syntax.Spread(self.expression(operands(node)[0]))
            case "pair":
                value = self.expression(field(node, "value"))
                return syntax.Pair(self.key(field(node, "key")), value, span, doc)
        name = node.child_by_field_name("name") or node
        return syntax.Pair(self.key(name), self.expression(node), span, doc)

    def _call(self, node: Node) -> Expression:
        function = self._reader.text(field(node, "function"))
        if function in ("Symbol", "Symbol.for"):
            return syntax.Keyword("symbol", self._reader.span(node))
        arguments = operands(field(node, "arguments"))
        if function != "Object.freeze" or len(arguments) != 1:
            return self._not_constant(node)
        value = self.expression(arguments[0])
        return value._replace(frozen=True) if isinstance(value, syntax.ObjectLiteral) else value
