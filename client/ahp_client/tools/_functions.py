"""A function as a tool: its schema, the check of its arguments, and its result."""

import asyncio
import inspect
import json
import re
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import ahp_types as ahp
from ahp_client._callbacks import call
from ahp_client._credentials import credential_spans, replace_spans
from ahp_client._log import log
from ahp_client.tools._results import failed

try:
    import docstring_parser
    import pydantic
    from pydantic.fields import FieldInfo
    from pydantic.json_schema import GenerateJsonSchema
    from pydantic_core import to_json
except ImportError as error:
    raise ImportError(
        f"a function as a tool needs the `tools` extra: install `ahp-client[tools]` ({error})",
        name=error.name,
    ) from None

# What the APIs of language models accept as a tool's name.
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


class FunctionTool:
    def __init__(
        self,
        function: Callable[..., object],
        name: str | None,
        description: str | None,
        annotations: ahp.ToolAnnotations | None,
    ) -> None:
        if not callable(function):
            kind = type(function).__name__
            raise TypeError(f"a tool must be a function, a Tool or McpServers, not {kind}")
        plain = function.func if isinstance(function, partial) else function
        self.name = name or str(getattr(plain, "__name__", type(plain).__name__))
        if not _NAME.fullmatch(self.name):
            raise ValueError(
                f"{self.name!r} cannot name a tool: give it up to 64 ASCII letters, digits, _ or -"
                " with `Tool(function, name=...)`"
            )
        self._function = function
        docstring = docstring_parser.parse(inspect.getdoc(plain) or "")
        notes = {each.arg_name: each.description for each in docstring.params}
        try:
            self._parameters = _parameters(function)
            self._model = _model(self._parameters, notes, getattr(plain, "__module__", __name__))
            schema = self._model.model_json_schema(schema_generator=_WithoutTitles)
        except (NameError, TypeError, ValueError, pydantic.PydanticUserError) as error:
            reason = str(error).partition("\n")[0].partition(". Set `")[0]
            raise TypeError(f"{self.name} cannot be a tool: {reason}") from error
        del schema["title"]
        self.definition = ahp.decode(ahp.ToolDefinition, {"name": self.name, "inputSchema": schema})
        self.definition.description = description or (docstring.description or "").strip() or None
        self.definition.annotations = annotations

    async def call(self, arguments: dict[str, Any]) -> ahp.ToolCallResult:
        """Whatever goes wrong is a failed result, from which the agent can learn."""
        try:
            try:
                # As JSON, where the strict rules still take a string for a date or an enum.
                checked = self._model.model_validate_json(json.dumps(arguments), strict=True)
            except pydantic.ValidationError as error:
                return failed(self.name, "invalidArguments", _faults(error))
            return self._result(await self._run(checked))
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from error
            log.info("the tool %s failed", self.name, exc_info=error)
            # It goes to the host and the model, and an HTTP library's error quotes its URL.
            message = replace_spans(str(error), credential_spans(str(error)), "[redacted]")
            return failed(self.name, "toolError", f"{type(error).__name__}: {message}")

    async def _run(self, checked: pydantic.BaseModel) -> object:
        by_position = []
        by_name = {}
        for (field, value), parameter in zip(checked, self._parameters, strict=True):
            if field not in checked.model_fields_set and not _has_field_default(parameter):
                value = parameter.default  # The function's own object, not a copy.
            if parameter.kind is parameter.POSITIONAL_ONLY:
                by_position.append(value)
            else:
                by_name[parameter.name] = value
        return await call(self._function, *by_position, **by_name)

    def _result(self, value: object) -> ahp.ToolCallResult:
        if isinstance(value, ahp.ToolCallResult):
            ahp.dumps(value)  # One that cannot be sent has to fail here, or the turn would hang.
            return value
        text = value
        data = None
        if not isinstance(text, str):
            text = to_json(value, bytes_mode="base64", inf_nan_mode="strings").decode()
            data = json.loads(text)
        return ahp.ToolCallResult(
            success=True,
            past_tense_message=f"Ran {self.name}",
            content=[ahp.ToolResultTextContent(text=text)],
            structured_content=data if isinstance(data, dict) else None,
        )


class _WithoutTitles(GenerateJsonSchema):
    """A title that repeats the name only costs tokens."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError("it yields, and a tool has to return its result")
    # What a partial has bound is not the agent's to see or to change.
    bound = function.keywords if isinstance(function, partial) else {}
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    for each in parameters:
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            raise TypeError(f"`{each}` has no schema; give each argument a name")
    return [each for each in parameters if each.name not in bound]


def _model(
    parameters: list[inspect.Parameter], notes: dict[str, str | None], module: str
) -> type[pydantic.BaseModel]:
    fields: dict[str, Any] = {}
    for index, each in enumerate(parameters):
        # Under an alias, since a model has its own uses for names such as `json` and `copy`.
        options: dict[str, Any] = {"alias": each.name}
        if note := notes.get(each.name):
            options["description"] = note
        hint = Any if each.annotation is each.empty else each.annotation
        default = ... if each.default is each.empty else each.default
        fields[f"argument_{index}"] = (Annotated[hint, pydantic.Field(**options)], default)
    config = pydantic.ConfigDict(extra="forbid")
    return pydantic.create_model("Arguments", __config__=config, __module__=module, **fields)


def _has_field_default(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty or isinstance(parameter.default, FieldInfo)


def _faults(error: pydantic.ValidationError) -> str:
    faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
    return f"The arguments do not fit. {'; '.join(faults)}"
