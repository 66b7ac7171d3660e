"""The one rule for which names hold a secret. Each generated runtime gets these tables.

A name is compared as its words in lower case, with a space around each: `X-Api-Key` and `xApiKey`
are both ` x api key `.
"""

import re
from dataclasses import dataclass

# These may also end a longer word, as in `PGPASSWORD`.
_WORD_ENDINGS = "password passwords passwd passphrase passcode secret secrets token apikey"
_WORDS = "pass pwd authorization bearer cookie cookies credential credentials jwt otp"
_KEY_KINDS = """access account api app auth client consumer decryption deploy encryption hmac
    license master private secret service session shared signing ssh subscription"""
# `tokens` alone is a count, as in `maxTokens`.
_PHRASES = ("access tokens", "api tokens", "auth tokens", "refresh tokens", "connection string")

# A name that ends so describes a secret, or is a token that grants nothing.
_DESCRIPTIONS = """at budget count dir enabled endpoint expiration expires expiry file format id
    ids kind length lifetime limit method methods mode name names path policy rate required scheme
    scope scopes server servers size status supported time timeout ttl type types uri url usage
    version"""
_PLAIN_TOKENS = "cancellation continuation done next page pagination per progress result sync"

_BETWEEN_WORDS = re.compile(r"[^A-Za-z]+|(?<=[a-z])(?=[A-Z])")

_SECRET_PARTS = (
    *(f"{word} " for word in _WORD_ENDINGS.split()),
    *(f" {word} " for word in (*_WORDS.split(), *_PHRASES)),
    *(f" {kind} key " for kind in _KEY_KINDS.split()),
    *(f" {name} " for name in ("api keys", "private keys", "accesskey", "privatekey", "secretkey")),
)
_PUBLIC_ENDINGS = (
    *(f" {word} " for word in _DESCRIPTIONS.split()),
    *(f" {kind} token " for kind in _PLAIN_TOKENS.split()),
)


@dataclass(frozen=True, slots=True)
class SecretRule:
    keys: tuple[str, ...] = ()
    """Keys that are secret whatever their words."""
    parts: tuple[str, ...] = _SECRET_PARTS
    """A name whose words contain one of these is secret..."""
    public_endings: tuple[str, ...] = _PUBLIC_ENDINGS
    """...unless they end in one of these."""

    def matches(self, name: str) -> bool:
        if name in self.keys:
            return True
        words = f" {_BETWEEN_WORDS.sub(' ', name).strip().lower()} "
        return any(part in words for part in self.parts) and not words.endswith(self.public_endings)


def secret_rule(configured: tuple[str, ...] | None) -> SecretRule:
    """The config's `sensitive` adds keys to the rule, and an empty list turns the rule off."""
    if configured == ():
        return SecretRule(parts=(), public_endings=())
    return SecretRule(configured or ())
