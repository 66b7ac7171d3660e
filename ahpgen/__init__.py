"""Generate lossless models, schemas and docs from a protocol's TypeScript or JSON Schema."""

__version__ = "0.1.0"
