"""Writes the function that decodes one struct."""

from collections.abc import Callable
from typing import Any

from .._catalog import Type, describe, kind_of, load
from .._errors import DecodeError, missing_keys, unknown_key
from .._runtime import UNSET, _class_layout
from . import containers
from .compiling import Function, late
from .modes import Mode
from .shapes import fields_of, plain_routes, resolve, tags_of, usual_type
from .values import Codec, json_object


class StructDecoder:
    def __init__(self, name: str, mode: Mode, build: Callable[[Type], Codec]) -> None:
        self._name = name
        self._struct = describe(name)
        self._fields = fields_of(name)
        self._build = build
        self._keep_rules = mode is not Mode.TOLERANT
        self._is_strict = mode is Mode.STRICT
        self._model = load(name)
        self._layout = _class_layout(self._model)
        self._function = Function(
            f"decode_{name}",
            "data",
            Model=self._model,
            UNSET=UNSET,
            DecodeError=DecodeError,
            new=object.__new__,
            json_object=json_object,
            located=self._located,
            read_extras=self.extras_reader(),
        )

    def compile(self) -> Codec:
        function = self._function
        required = self._struct.get("required", {})
        optional = self._struct.get("optional", {})
        function.add("if type(data) is not dict:", "    data = json_object(data)")
        function.add("model = new(Model)")
        for attribute, absent in self._layout.absent.items():
            function.add(f"model.{attribute} = {absent!r}")
        function.add(f"unread = len(data) - {len(required)}")
        if self._fields:
            function.add("try:")
            for key in required:
                self._read_required(key)
            for key in optional:
                self._read_optional(key)
            function.add("except (KeyError, DecodeError) as error:")
            function.add("    raise located(error, key, data) from None")
        function.add("model.extra_fields = read_extras(data) if unread else None")
        function.add("return model")
        return function.compile()

    def _read_required(self, key: str) -> None:
        fetched = f"data[key := {key!r}]"
        tags = tags_of(self._name)
        if key not in tags:
            self._function.add(f"value = {fetched}", *self._stored(key), depth=2)
            return
        name = f"check_tag_{[*tags].index(key) + 1}"
        check = self._function.codec(name, self._build, self._fields[key])
        if isinstance(tags[key], str) and self._is_literal(self._fields[key]):
            test = f"if {fetched} != {tags[key]!r}:"
            self._function.add(test, f"    {check}(data[key])", depth=2)
        else:
            self._function.add(f"{check}({fetched})", depth=2)

    def _is_literal(self, type_: Type) -> bool:
        return bool(resolve(type_, keep_rules=self._keep_rules)[0] == "literal")

    def _read_optional(self, key: str) -> None:
        if self._layout.absent[self._layout.by_key[key]] is UNSET:
            test = f"(value := data.get(key := {key!r}, UNSET)) is not UNSET"
        else:
            test = f"(value := data.get(key := {key!r})) is not None"
        self._function.add(f"if unread and {test}:", depth=2)
        self._function.add("unread -= 1", *self._stored(key), depth=3)

    def _stored(self, key: str) -> list[str]:
        """The lines that decode `value` into the field's attribute."""
        type_ = self._fields[key]
        attribute = self._layout.by_key[key]
        if resolve(type_, keep_rules=self._keep_rules) == "any":
            return [f"model.{attribute} = value"]
        read = self._function.codec(f"field_{attribute}", self._build, type_)
        decoded = f"{read}(value)"
        member = plain_routes(type_, keep_rules=self._keep_rules).get("object")
        if kind_of(member) == "struct":
            direct = self._function.codec(f"object_{attribute}", self._build, member)
            decoded = f"{direct}(value) if type(value) is dict else {decoded}"
        if usual := usual_type(type_, keep_rules=self._keep_rules):
            decoded = f"value if type(value) is {usual} else {decoded}"
        return [f"model.{attribute} = {decoded}"]

    def _located(
        self, error: KeyError | DecodeError, key: str, data: dict[str, Any]
    ) -> Exception:
        """The error of the object whose `key` was being read."""
        if isinstance(error, DecodeError):
            error._steps.append(key)
            return error
        missing = [
            each for each in self._struct.get("required", ()) if each not in data
        ]
        return missing_keys(*missing) if missing else error

    def extras_reader(self) -> Callable[[dict[str, Any]], dict[str, Any]]:
        """Reads what the fields would not write back: undeclared keys, and nulls."""
        struct = self._struct
        fields = self._fields
        _, attributes, absent = self._layout
        null_is_absent = {
            key for key, name in attributes.items() if absent.get(name, UNSET) is None
        }
        refuses_others = self._is_strict and struct.get("closed", False)
        checked_nulls = {}
        if self._is_strict and struct.get("strict_nulls"):
            checked_nulls = {
                key: late(self._build, fields[key]) for key in null_is_absent
            }
        read_typed = None
        if "extra" in struct:
            read_typed = containers.mapping(late(self._build, struct["extra"]))
        keyed = [
            (it, late(self._build, type_)) for it, type_ in struct.get("keyed", ())
        ]

        def read_extras(data: dict[str, Any]) -> dict[str, Any]:
            extras = {}
            nulls: dict[str, Any] = {}
            for key, value in data.items():
                if key not in fields:
                    if refuses_others:
                        raise unknown_key(key)
                    extras[key] = value
                elif value is None and key in null_is_absent:
                    nulls[key] = None
                    if checked_nulls:
                        containers.mapping(checked_nulls[key])({key: None})
            matching = containers.matching_items(extras, keyed) if keyed else {}
            if read_typed is not None:
                extras = read_typed(extras)
            return extras | matching | nulls

        return read_extras
