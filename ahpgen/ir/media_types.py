"""What a media type says of how a body is written."""

FORM = "application/x-www-form-urlencoded"
EVENT_STREAM = "text/event-stream"
_JSON_SEQUENCES = ("jsonl", "ndjson", "jsonlines", "json-lines", "json-seq", "/stream+json")
_TEXT_ENDINGS = ("/xml", "+xml", "yaml", "/graphql", "/javascript", "/jwt", "/sql")


def essence(media_type: str) -> str:
    """Without parameters such as `charset`, and in lower case."""
    return media_type.partition(";")[0].strip().lower()


def is_json(media_type: str) -> bool:
    return essence(media_type).endswith(("/json", "+json")) and not is_json_sequence(media_type)


def is_json_sequence(media_type: str) -> bool:
    """JSON Lines under any of its names, or RFC 7464's sequence."""
    return essence(media_type).endswith(_JSON_SEQUENCES)


def is_text(media_type: str) -> bool:
    return essence(media_type).startswith("text/") or essence(media_type).endswith(_TEXT_ENDINGS)


def is_range(media_type: str) -> bool:
    """Such as `image/*`."""
    return "*" in essence(media_type)
