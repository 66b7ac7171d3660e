"""MCP's tools and results in AHP's shapes, redacted."""

import hashlib
import re
from typing import Any

import mcp_types as mcp

import ahp_types as ahp
from ahp_client.mcp._redaction import Redactor

# What the APIs of language models accept as a tool's name.
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")
_LONGEST_NAME = 64


def tool_name(server: str, tool: str) -> str:
    whole = f"{server}__{tool}"
    name = _NOT_IN_A_NAME.sub("_", whole)
    if len(name) <= _LONGEST_NAME:
        return name
    digest = hashlib.sha256(whole.encode(errors="replace")).hexdigest()[:8]
    return f"{name[: _LONGEST_NAME - len(digest) - 1]}_{digest}"


def definition(name: str, tool: mcp.Tool, redactor: Redactor) -> ahp.ToolDefinition:
    """Raises `DecodeError` for a schema that AHP cannot carry."""
    fields = {"title", "description", "annotations"}
    raw = tool.model_dump(by_alias=True, exclude_none=True, include=fields)
    raw["inputSchema"] = _object_schema(tool.input_schema)
    # MCP's output may be any JSON value, and AHP's only an object.
    if tool.output_schema and tool.output_schema.get("type") == "object":
        raw["outputSchema"] = _object_schema(tool.output_schema)
    return ahp.decode(ahp.ToolDefinition, {"name": name, **redactor.data(raw)})


def _object_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """AHP wants an object for each property, where JSON Schema also allows a boolean."""
    schema = {"type": "object", **schema}
    if isinstance(properties := schema.get("properties"), dict):
        schema["properties"] = {name: _as_object(each) for name, each in properties.items()}
    return schema


def _as_object(schema: object) -> object:
    if isinstance(schema, bool):
        return {} if schema else {"not": {}}
    return schema


def result(name: str, given: mcp.CallToolResult, redactor: Redactor) -> ahp.ToolCallResult:
    content = [_block(block, redactor) for block in given.content]
    data = redactor.data(given.structured_content)
    if data is not None and not content:
        # Not every agent is shown the structured content.
        content.append(ahp.ToolResultTextContent(text=ahp.dumps(data)))
    texts = [block.text for block in content if isinstance(block, ahp.ToolResultTextContent)]
    error = ahp.ToolCallResultError(message="\n".join(texts) or "The tool failed", code="toolError")
    return ahp.ToolCallResult(
        success=not given.is_error,
        past_tense_message=f"{name} failed" if given.is_error else f"Ran {name}",
        content=content,
        structured_content=data if isinstance(data, dict) else None,
        error=error if given.is_error else None,
    )


def _block(block: mcp.ContentBlock, redactor: Redactor) -> ahp.ToolResultContent:
    def binary(data: str, mime_type: str | None) -> ahp.ToolResultContent:
        return ahp.ToolResultEmbeddedResourceContent(
            data=redactor.blob(data),
            content_type=redactor.text(mime_type or "application/octet-stream"),
        )

    if isinstance(block, mcp.ImageContent | mcp.AudioContent):
        return binary(block.data, block.mime_type)
    if isinstance(block, mcp.EmbeddedResource):
        if isinstance(block.resource, mcp.BlobResourceContents):
            return binary(block.resource.blob, block.resource.mime_type)
        text = block.resource.text
    elif isinstance(block, mcp.ResourceLink):
        # As a resource, the host would look for the server's URI among its own files.
        text = f"{block.name}: {block.uri}"
    else:
        text = block.text
    return ahp.ToolResultTextContent(text=redactor.text(text))
