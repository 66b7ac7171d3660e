r"""JSON Schema's regular expressions, which are ECMA-262's, translated for `re`.

The two dialects look alike and disagree on `$`, `.`, `\d`, `\w`, `\s` and `\b`: given to `re` as
it is, `^\d+$` accepts "12\n" and Arabic digits. `syntax` parses a pattern and `writer` spells it.
"""

import re
from functools import cache

from ahpgen.patterns.syntax import PatternError, parse
from ahpgen.patterns.writer import write

__all__ = ["PatternError", "compile_pattern", "to_python"]


def to_python(pattern: str) -> str:
    """ASCII text for `re.search`, without flags, that finds a match wherever `pattern` does.

    Raises `PatternError` if the pattern is malformed, or `re` has no way to say it.
    """
    return compile_pattern(pattern).pattern


@cache
def compile_pattern(pattern: str) -> re.Pattern[str]:
    """`to_python`, compiled."""
    try:
        return re.compile(write(parse(pattern), pattern))
    except re.error as error:
        raise PatternError(pattern, f"Python's `re` cannot express it ({error.msg})") from None
    except OverflowError:
        raise PatternError(pattern, "a repeat count is too large") from None
    except RecursionError:
        raise PatternError(pattern, "its groups nest too deeply") from None
