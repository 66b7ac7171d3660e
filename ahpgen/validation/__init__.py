"""Checking payloads against a protocol.

`payloads` reads values, `checker` finds their problems from the IR, and `phrases` words those.
`log` works out the type of each message in a JSON-RPC log. What is written in JSON Schema, a
constraint or with `exact` a whole source, is left to jsonschema: see `dialects` and
`schema_errors`.
"""
