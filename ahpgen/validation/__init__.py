"""Checking payloads against a protocol.

`payloads` reads values, `quick` passes the valid ones, `faults` has jsonschema find what is wrong
with the rest, and `log` works out the type of each message in a JSON-RPC log.
"""
