"""A value's constraints as a line of its docstring."""

import textwrap

from ahpgen import ir


def summary(constraints: ir.Constraints) -> str:
    """Such as "Format: int32. At least 1, at most 100." It is empty if there is nothing to say."""
    sentences = []
    if constraints.format:
        sentences.append(f"Format: {constraints.format}.")
    if limits := ", ".join(_limits(constraints)):
        sentences.append(f"{limits[0].upper()}{limits[1:]}.")
    for label, inner in (("item", constraints.items), ("value", constraints.values)):
        if inner and (text := " ".join(summary(inner).split("\n"))):
            sentences.append(f"Each {label}: {text[0].lower()}{text[1:]}")
    text = " ".join(sentences)
    # Wrapping would change the white space in a pattern.
    return text if len(text) <= 80 or constraints.pattern else textwrap.fill(text, 80)


def _limits(of: ir.Constraints) -> list[str]:
    bounds = {
        "at least": of.minimum,
        "more than": of.exclusive_minimum,
        "at most": of.maximum,
        "less than": of.exclusive_maximum,
        "a multiple of": of.multiple_of,
    }
    found = [f"{words} {bound}" for words, bound in bounds.items() if bound is not None]
    found += _count(of.min_length, of.max_length, "character")
    found += _count(of.min_items, of.max_items, "item")
    found += _count(of.min_properties, of.max_properties, "key")
    if of.pattern is not None:
        found.append(f"matches `{of.pattern}`")
    if of.unique_items:
        found.append("no item repeats")
    if of.closed:
        found.append("no other keys")
    return found


def _count(least: int | None, most: int | None, noun: str) -> list[str]:
    last = least if most is None else most
    nouns = noun if last == 1 else f"{noun}s"
    if most is None:
        return [f"at least {least} {nouns}"] if least else []
    if least == most:
        return [f"exactly {most} {nouns}"]
    return [f"{least} to {most} {nouns}" if least else f"at most {most} {nouns}"]
