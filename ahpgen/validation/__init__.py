"""Checking payloads against a protocol.

`payloads` reads values. `evaluator` finds their problems from a JSON Schema as it is written, and
`checker` from the IR. `phrases` words those, and `log` gives each JSON-RPC message its type.
"""
