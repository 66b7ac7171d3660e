"""A valid example of each action and call, as a block of JSON."""

from functools import cached_property

from ahpgen import ir
from ahpgen.backend.markdown import fenced, json_text
from ahpgen.backend.samples import Samples, SampleTooLargeError

_WIDTH = 88
_MOST_VALUES = 200


def json_block(value: ir.Json) -> str:
    return fenced(_laid_out(value, "", 0), "json")


def _laid_out(value: ir.Json, indent: str, used: int) -> str:
    """On one line where that fits, and otherwise one entry to a line."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        keys = [f"{json_text(key)}: " for key in value]
        items = list(value.values())
        opening = "{ "
        closing = " }"
    elif isinstance(value, list) and value:
        keys = [""] * len(value)
        items = value
        opening = "["
        closing = "]"
    else:
        return json_text(value)
    parts = [key + _laid_out(v, inner, len(key)) for key, v in zip(keys, items, strict=True)]
    line = opening + ", ".join(parts) + closing
    if "\n" not in line and len(indent) + used + len(line) <= _WIDTH:
        return line
    body = ",\n".join(inner + part for part in parts)
    return f"{opening.strip()}\n{body}\n{indent}{closing.strip()}"


class Examples:
    """An example is empty where the type has no value, or none that is small enough to read."""

    def __init__(self, protocol: ir.Protocol) -> None:
        self._protocol = protocol

    @cached_property
    def _samples(self) -> Samples:
        return Samples(self._protocol, _MOST_VALUES)

    def of_action(self, struct: str, tag: str) -> str:
        if not (found := self._sample(ir.Ref(struct))):
            return ""
        [value] = found
        union = self._protocol.types[self._protocol.action_union or ""]
        assert isinstance(value, dict) and isinstance(union, ir.Union) and union.switch
        # One struct may serve several tags, and its sample has only the first.
        own = next(each.value for each, _ in union.switch.cases if str(each.value) == tag)
        value.pop(union.switch.key, None)
        return json_block({union.switch.key: own, **value})

    def of_call(self, method: ir.Method) -> str:
        message: dict[str, ir.Json] = {"jsonrpc": "2.0", "id": 1, "method": method.name}
        if method.result is None:
            del message["id"]
        if method.params and (found := self._sample(method.params)):
            [params] = found
            # The sample of a URI names a file, which would mislead where a channel is meant.
            if isinstance(params, dict) and params.get("channel") == "file:///example":
                params["channel"] = "channel:/example"
            message["params"] = params
        elif method.params and method.params_required:
            return ""
        return json_block(message)

    def of_response(self, method: ir.Method) -> str:
        found = self._sample(method.result) if method.result else []
        return json_block({"jsonrpc": "2.0", "id": 1, "result": found[0]}) if found else ""

    def _sample(self, type_: ir.Type) -> list[ir.Json]:
        """One value or none, since null is a value too."""
        try:
            return [self._samples.of(type_)]
        except (ValueError, SampleTooLargeError):
            return []
