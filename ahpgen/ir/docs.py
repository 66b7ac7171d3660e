"""What a source says to people."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Doc:
    """A doc comment: Markdown text with `{@link}` left in place, and its `@name value` tags.

    A tag that states a constraint, a format or a default is not among them: each has a field.
    """

    text: str = ""
    tags: tuple[tuple[str, str], ...] = ()

    def has(self, name: str) -> bool:
        return self.get(name) is not None

    def get(self, name: str) -> str | None:
        for tag, value in self.tags:
            if tag == name:
                return value
        return None

    def get_all(self, name: str) -> list[str]:
        return [value for tag, value in self.tags if tag == name]


NO_DOC = Doc()
