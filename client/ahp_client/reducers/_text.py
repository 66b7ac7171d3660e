"""Streamed text."""


def append_text(text: str, more: str) -> str:
    """Join two pieces. A host that counts in UTF-16 may have cut a character between them."""
    if "\udc00" <= more[:1] <= "\udfff" and "\ud800" <= text[-1:] <= "\udbff":
        character = (text[-1] + more[0]).encode("utf-16", "surrogatepass").decode("utf-16")
        return f"{text[:-1]}{character}{more[1:]}"
    return text + more
