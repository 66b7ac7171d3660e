"""The docstrings of attributes and aliases. Python keeps none, so they are read from the source."""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise

from ._catalog import load, module_of


def docstring_of(name: str, attribute: str | None = None) -> str | None:
    """`None` if it has none, or if the package was installed without its source."""
    load(name)
    return _docstrings(module_of(name)).get((name, attribute))


@cache
def _docstrings(module: str) -> dict[tuple[str, str | None], str]:
    try:
        tree = ast.parse(inspect.getsource(sys.modules[module]))
    except OSError:
        return {}
    found: dict[tuple[str, str | None], str] = {}
    for name, text in _of_variables(tree.body).items():
        found[name, None] = text
    for class_ in (each for each in tree.body if isinstance(each, ast.ClassDef)):
        if own := ast.get_docstring(class_):
            found[class_.name, None] = own
        for attribute, text in _of_variables(class_.body).items():
            found[class_.name, attribute] = text
    return found


def _of_variables(body: list[ast.stmt]) -> dict[str, str]:
    found = {}
    for pair in pairwise(body):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = inspect.cleandoc(text)
    return found
