"""Models for the codec peers, as someone who wanted each at its fastest would write them.

datamodel-code-generator cannot write a union that both dispatches on its tag and is open. Its
models try each member in turn, which would flatter us.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from ahpgen import ir
from ahpgen.ir import Primitive
from ahpgen.targets.python.names import Names

_PRIMITIVES = {
    Primitive.STRING: "str",
    Primitive.BOOLEAN: "bool",
    Primitive.NULL: "None",
    Primitive.NUMBER: "float",
    Primitive.INTEGER: "int",
    Primitive.NOMINAL_INTEGER: "int",
    Primitive.OBJECT: "dict[str, Any]",
}
_PRELUDE = """
from __future__ import annotations
import enum
from typing import Annotated, Any, Literal, Optional, Union
"""


class _Writer(ABC):
    """Writes a module with the types that some roots need, and `codec(name)` for each root."""

    runtime: ClassVar[str]

    def __init__(self, protocol: ir.Protocol) -> None:
        self.protocol = protocol
        self.names = Names(protocol)
        self._seen: set[str] = set()
        self._definitions: list[str] = []

    def module(self, roots: Iterable[str]) -> str:
        for root in roots:
            self.annotation(ir.Ref(root))
        return "\n".join([_PRELUDE, self.runtime, *self._definitions, ""])

    @abstractmethod
    def struct(self, name: str, struct: ir.Struct) -> list[str]: ...

    @abstractmethod
    def open_enum(self, name: str) -> str: ...

    @abstractmethod
    def dispatch(self, dispatch: ir.Dispatch) -> str: ...

    def annotation(self, type_: ir.Type) -> str:
        match self.protocol.resolve(type_):
            case Primitive() as primitive:
                return _PRIMITIVES.get(primitive, "Any")
            case ir.Literal(value):
                return f"Literal[{value!r}]"
            case ir.EnumSubset(_, values):
                return f"Literal[{', '.join(map(repr, values))}]"
            case ir.Nullable(inner):
                return f"Optional[{self.annotation(inner)}]"
            case ir.ArrayOf(item):
                return f"list[{self.annotation(item)}]"
            case ir.MapOf(item):
                return f"dict[str, {self.annotation(item)}]"
            case ir.Ref(name):
                return self._named(self.protocol.types[name])
        return "Any"

    def _named(self, found: ir.Declaration) -> str:
        if isinstance(found, ir.Union):
            return _union(self.dispatch(each) for _, each in found.routes)
        if not isinstance(found, ir.Struct | ir.StringEnum):
            return "int"
        name = self.names.types[found.name]
        if name not in self._seen:
            self._seen.add(name)
            if isinstance(found, ir.Struct):
                lines = self.struct(name, found)
            else:
                members = {each.name: each.value for each in found.members}
                lines = [f"{name} = enum.StrEnum({name!r}, {members!r})"]
            self._definitions.append("\n    ".join(lines))
        return self.open_enum(name) if isinstance(found, ir.StringEnum) and found.open else name


class Pydantic(_Writer):
    """Lossless, as ours are. Known tags and values never leave pydantic's compiled core."""

    runtime = """
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter

class Base(BaseModel):
    model_config = ConfigDict(
        extra="allow", strict=True, serialize_by_alias=True, protected_namespaces=()
    )

def open_union(known, key, tags):
    def unknown(data):
        if not isinstance(data.get(key), str) or data[key] in tags:
            raise ValueError("not an unknown variant")
        return data
    raw = Annotated[dict[str, Any], AfterValidator(unknown)]
    return Annotated[Union[known, raw], Field(union_mode="left_to_right")]

def codec(name):
    model = globals()[name]
    model.model_rebuild()
    adapter = TypeAdapter(model)
    return dict(
        Model=model,
        read=adapter.validator.validate_json,
        write=adapter.serializer.to_json,
        from_data=adapter.validator.validate_python,
        to_data=adapter.serializer.to_python,
    )
"""

    def struct(self, name: str, struct: ir.Struct) -> list[str]:
        lines = [f"class {name}(Base):", "pass"]
        for field in struct.fields:
            attribute = self.names.fields(struct.name)[field.name]
            # `BaseModel` has a method of this name.
            attribute += "_" if attribute == "schema" else ""
            annotation = self.annotation(field.type)
            default = "..." if field.required else "None"
            annotation = annotation if field.required else f"Optional[{annotation}]"
            alias = "" if attribute == field.name else f", alias={field.name!r}"
            lines.append(f"{attribute}: {annotation} = Field({default}{alias})")
        return lines

    def open_enum(self, name: str) -> str:
        return f"Annotated[Union[{name}, str], Field(union_mode='left_to_right')]"

    def dispatch(self, dispatch: ir.Dispatch) -> str:
        match dispatch:
            case ir.Pick(member):
                return self.annotation(member)
            case ir.BestFit(members):
                return _union(map(self.annotation, members))
            case ir.Switch(key=key, cases=cases):
                known = _union(self.dispatch(to) for _, to in cases)
                if known.startswith("Union["):
                    attribute = self.names.tag_attribute(key)
                    known = f"Annotated[{known}, Field(discriminator={attribute!r})]"
                tags = [tag.value for tag, _ in cases]
                return f"open_union({known}, {key!r}, {tags})" if dispatch.unknown_kinds else known


class Msgspec(_Writer):
    """A floor, not a peer: it drops unknown keys and refuses unknown tags and enum values."""

    runtime = """
import msgspec

def codec(name):
    decoder = msgspec.json.Decoder(globals()[name])
    return dict(read=decoder.decode, write=msgspec.json.Encoder().encode)
"""

    def struct(self, name: str, struct: ir.Struct) -> list[str]:
        tag = _text_tag(struct)
        options = "kw_only=True, omit_defaults=True"
        if tag and tag.fixed:
            options += f", tag_field={tag.name!r}, tag={tag.fixed.value!r}"
        lines = [f"class {name}(msgspec.Struct, {options}):", "pass"]
        for field in struct.fields:
            if field is not tag:
                attribute = self.names.fields(struct.name)[field.name]
                annotation = self.annotation(field.type)
                default = "" if field.required else ", default=None"
                lines.append(
                    f"{attribute}: {annotation} = msgspec.field(name={field.name!r}{default})"
                )
        return lines

    def open_enum(self, name: str) -> str:
        return name

    def dispatch(self, dispatch: ir.Dispatch) -> str:
        """msgspec has no untagged unions of objects and no second tags. No payload needs them."""
        if isinstance(dispatch, ir.Pick):
            return self.annotation(dispatch.member)
        members = []
        for _, to in dispatch.cases if isinstance(dispatch, ir.Switch) else ():
            found = self.protocol.declaration(to.member) if isinstance(to, ir.Pick) else None
            tag = _text_tag(found) if isinstance(found, ir.Struct) else None
            if tag and isinstance(dispatch, ir.Switch) and tag.name == dispatch.key:
                members.append(self.dispatch(to))
        return _union(members) if members else "dict[str, Any]"


def _text_tag(struct: ir.Struct) -> ir.Field | None:
    return next((f for f in struct.fields if f.fixed and isinstance(f.fixed.value, str)), None)


def _union(members: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(members))
    return distinct[0] if len(distinct) == 1 else f"Union[{', '.join(distinct)}]"
