"""Signatures and classes. They are read only when a type needs them, which most never are."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Protocol

from tree_sitter import Node

from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.nodes import TypeNode
from ahpgen.frontends.typescript.parse_values import ValueParser
from ahpgen.frontends.typescript.reader import Reader, field, has_token, operands
from ahpgen.ir import NO_DOC, Doc

_NAME = re.compile(r"[\w$]+")
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_CONSTRUCTORS = ("constructor_type", "construct_signature")
_PROPERTY_MARKS = ("accessibility_modifier", "override_modifier", "readonly")
_NO_MEMBERS = nodes.ObjectNode((), frozenset())
_UNREADABLE = "syntax error in this declaration"


class _Types(Protocol):
    values: ValueParser

    def type(self, node: Node) -> TypeNode: ...
    def reference(self, node: Node) -> nodes.Reference: ...
    def parameters(self, declaration: Node) -> tuple[nodes.Parameter, ...]: ...
    def member(self, node: Node, doc: Doc) -> nodes.Member | None: ...


class CodeParser:
    def __init__(self, reader: Reader, types: _Types, intact: Callable[[Node], Node]) -> None:
        self._reader = reader
        self._types = types
        self._intact = intact
        """The same node, in a tree whose functions and classes have not been emptied."""

    def function(self, node: Node) -> nodes.FunctionNode:
        body = node.child_by_field_name("body")
        text = self._reader.text(node)[: body.start_byte - node.start_byte if body else None]
        return nodes.FunctionNode(
            generic=node.child_by_field_name("type_parameters") is not None,
            span=self._reader.span(node),
            constructs=node.type in _CONSTRUCTORS,
            mentions=frozenset(_NAME.findall(text)),
            signature=cache(lambda: self._signature(self._intact(node))),
        )

    def declaration(self, node: Node, is_class: bool) -> nodes.Code:
        def read() -> nodes.CodeBody:
            if is_class:
                return self._class(self._intact(node))
            callable_ = nodes.ObjectNode((self.function(node),), frozenset())
            return nodes.CodeBody(nodes.Interface((), (), _NO_MEMBERS), callable_)

        return nodes.Code(is_class, node.child_by_field_name("body") is not None, cache(read))

    # Signatures

    def _signature(self, node: Node) -> nodes.Signature:
        span = self._reader.span(node)
        if _has_error_outside_body(node):
            return nodes.Signature((), *[nodes.Invalid(_UNREADABLE, span)] * 2)
        listed = node.child_by_field_name("parameters")
        elements = [] if listed else [nodes.Element(self._unwritten(field(node, "parameter")))]
        for parameter in operands(listed) if listed else ():
            pattern = field(parameter, "pattern")
            if self._reader.text(pattern) != "this":
                has_default = parameter.child_by_field_name("value") is not None
                optional = has_default or parameter.type == "optional_parameter"
                type_ = self._declared_type(parameter, pattern)
                spread = pattern.type == "rest_pattern"
                label = self._reader.text(pattern) if pattern.type == "identifier" else ""
                elements.append(nodes.Element(type_, optional, spread, label))
        arguments = nodes.TupleNode(tuple(elements), span)
        return nodes.Signature(self._types.parameters(node), arguments, self._result(node))

    def _result(self, node: Node) -> TypeNode:
        written = node.child_by_field_name("return_type") or node.child_by_field_name("type")
        if written is None:
            message = "this function's return type is not written, and code is not read"
            return nodes.Invalid(message, self._reader.span(node))
        if written.type.startswith(("type_predicate", "asserts")):
            name = "void" if written.type.startswith("asserts") else "boolean"
            return nodes.Keyword(name, self._reader.span(written))
        return self._types.type(written)

    def _declared_type(self, node: Node, name: Node, widen: bool = True) -> TypeNode:
        """The type of a parameter or a field: what is written, or else that of its first value."""
        if annotation := node.child_by_field_name("type"):
            return self._types.type(annotation)
        value = node.child_by_field_name("value")
        if value is None or (value.type == "array" and not operands(value)):
            return self._unwritten(name)
        if value.type == "new_expression":
            return self._applied(field(value, "constructor"), value)
        expression = self._types.values.expression(value)
        if isinstance(expression, nodes.Invalid):
            return self._unwritten(name)
        return nodes.TypeOfValue(expression, widen)

    def _unwritten(self, name: Node) -> nodes.Invalid:
        shown = self._reader.text(name).partition("\n")[0][:40]
        message = f"the type of `{shown}` is not written, and code is not read"
        return nodes.Invalid(message, self._reader.span(name))

    def _applied(self, name: Node, holder: Node) -> TypeNode:
        """A class that an expression names, with the type arguments that follow it."""
        if not isinstance(self._types.values.expression(name), nodes.Reference):
            return nodes.Invalid(
                "this class comes from code, which is not read", self._reader.span(name)
            )
        listed = holder.child_by_field_name("type_arguments")
        arguments = tuple(map(self._types.type, operands(listed) if listed else ()))
        return self._types.reference(name)._replace(arguments=arguments)

    # Classes

    def _class(self, node: Node) -> nodes.CodeBody:
        span = self._reader.span(node)
        body = node.child_by_field_name("body")
        if body is None or _has_error_outside_body(node):
            broken = nodes.Interface((), (nodes.Invalid(_UNREADABLE, span),), _NO_MEMBERS)
            return nodes.CodeBody(broken, _NO_MEMBERS)
        heritage = [each for each in node.named_children if each.type == "class_heritage"]
        clauses = [each for parent in heritage for each in operands(parent)]
        bases = tuple(
            self._applied(field(clause, "value"), clause)
            for clause in clauses
            if clause.type == "extends_clause"
        )
        members: list[nodes.Member] = []
        statics: list[nodes.Member] = []
        constructors: list[Node] = []
        for child, doc in self._reader.documented(body):
            name = child.child_by_field_name("name")
            if _has_error_outside_body(child):
                invalid = nodes.Invalid(_UNREADABLE, self._reader.span(child))
                members.append(nodes.Field(invalid, invalid, False, False, invalid.span, NO_DOC))
            elif name and child.type in _METHODS and self._reader.name(name) == "constructor":
                constructors.append(child)
                members += self._parameter_properties(child)
            elif name and (member := self._class_member(child, name, doc)):
                (statics if has_token(child, "static") else members).append(member)
        parameters = self._types.parameters(node)
        statics.append(self._constructor(node, parameters, constructors, inherits=bool(bases)))
        instance = nodes.Interface(parameters, bases, nodes.ObjectNode(tuple(members), frozenset()))
        return nodes.CodeBody(instance, nodes.ObjectNode(tuple(statics), frozenset()))

    def _class_member(self, node: Node, name: Node, doc: Doc) -> nodes.Member | None:
        if name.type == "private_property_identifier" or self._is_hidden(node):
            return None
        if node.type == "index_signature":
            return self._types.member(node, doc)
        if has_token(node, "set"):
            return None
        if has_token(node, "get"):
            type_ = self._result(node)
        elif node.type in _METHODS:
            type_ = self.function(node)
        else:
            type_ = self._declared_type(node, name, widen=not has_token(node, "readonly"))
        # Methods and accessors live on the prototype, where `JSON.stringify` does not look.
        is_method = node.type in _METHODS or has_token(node, "accessor")
        key = self._types.values.key(name)
        span = self._reader.span(name)
        return nodes.Field(key, type_, has_token(node, "?"), is_method, span, doc, in_class=True)

    def _is_hidden(self, node: Node) -> bool:
        marks = (each for each in node.named_children if each.type == "accessibility_modifier")
        return any(self._reader.text(mark) != "public" for mark in marks)

    def _parameter_properties(self, constructor: Node) -> Iterator[nodes.Field]:
        for node, doc in self._reader.documented(field(constructor, "parameters")):
            if any(has_token(node, mark) for mark in _PROPERTY_MARKS) and not self._is_hidden(node):
                name = field(node, "pattern")
                optional = node.type == "optional_parameter"
                key = self._types.values.key(name)
                type_ = self._declared_type(node, name)
                span = self._reader.span(name)
                yield nodes.Field(key, type_, optional, False, span, doc, in_class=True)

    def _constructor(
        self,
        node: Node,
        parameters: tuple[nodes.Parameter, ...],
        constructors: list[Node],
        inherits: bool,
    ) -> nodes.FunctionNode:
        span = self._reader.span(node)

        def signature() -> nodes.Signature:
            overloads = [each for each in constructors if each.type != "method_definition"]
            arguments: TypeNode = nodes.TupleNode((), span)
            if constructors:
                arguments = self._signature((overloads or constructors)[-1]).arguments
            elif inherits:
                arguments = nodes.Invalid("an inherited constructor is not read", span)
            own = tuple(nodes.Reference((each.name,), span) for each in parameters)
            result = self._types.reference(field(node, "name"))._replace(arguments=own)
            return nodes.Signature(parameters, arguments, result)

        return nodes.FunctionNode(False, span, True, frozenset(), cache(signature))


def _has_error_outside_body(node: Node) -> bool:
    if not node.has_error:
        return False
    body = node.child_by_field_name("body")
    return body is None or any(each.has_error and each != body for each in node.children)
