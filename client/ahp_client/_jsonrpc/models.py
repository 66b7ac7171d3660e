"""All that the peer uses of the models' package."""

from ahp_types import DecodeError, WireMethod, decode, dumps, encode, loads

__all__ = ["DecodeError", "WireMethod", "decode", "dumps", "encode", "loads"]
