"""Encrypting a server's headers so that they open only for one entry of one chat."""

import base64
import hmac
import json
import os
from collections.abc import Mapping
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ahp_mcp_config import SealedHeaders


class Seal:
    """All of this is part of the file's format."""

    def __init__(self, key: bytes, chat: str) -> None:
        if not isinstance(key, bytes) or len(key) != 32:
            raise ValueError("`key` must be 32 bytes, such as from `secrets.token_bytes(32)`")
        self._cipher = AESGCM(hmac.digest(key, b"ahp-client mcp headers", "sha256"))
        self._key_id = hmac.digest(key, b"ahp-client mcp key id", "sha256")[:8].hex()
        self._chat = chat

    def close(
        self, name: str, entry: Mapping[str, Any], headers: Mapping[str, str]
    ) -> SealedHeaders:
        nonce = os.urandom(12)
        data = self._cipher.encrypt(nonce, _canonical(dict(headers)), self._context(name, entry))
        return SealedHeaders(
            key_id=self._key_id,
            nonce=base64.b64encode(nonce).decode(),
            data=base64.b64encode(data).decode(),
        )

    def open(self, name: str, entry: Mapping[str, Any], sealed: SealedHeaders) -> dict[str, str]:
        if sealed.key_id != self._key_id:
            raise ValueError(
                "it was sealed with another key; use that key, or remove it and add it again"
            )
        try:
            nonce, data = (
                base64.b64decode(part, validate=True) for part in (sealed.nonce, sealed.data)
            )
            return dict(json.loads(self._cipher.decrypt(nonce, data, self._context(name, entry))))
        except (InvalidTag, ValueError):
            raise ValueError(
                "it was edited by hand, renamed or moved from another chat; "
                "undo that, or remove it and add it again"
            ) from None

    def _context(self, name: str, entry: Mapping[str, Any]) -> bytes:
        visible = {key: value for key, value in entry.items() if key != "sealed"}
        return _canonical([1, self._chat, name, visible])


def _canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode()
