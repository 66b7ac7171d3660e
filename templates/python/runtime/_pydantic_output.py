"""What pydantic may write of a model: its `include` and `exclude`, and closed objects."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ._api import encode
from ._catalog import pattern
from ._codecs.raw import with_text_keys
from ._errors import DecodeError, EncodeError
from ._numbers import ExactNumber, is_near_float
from ._runtime import UnknownVariant, WireModel, _layout, _own_fields


class _Selection(NamedTuple):
    """pydantic's filters for one value: sets or dicts of keys, or `True` for the whole."""

    include: list[Any]
    exclude: list[Any]
    keeps_objects_closed: bool

    @property
    def is_left_out(self) -> bool:
        return not self.include or any(map(_is_whole, self.exclude))

    def inside(self, *names: str | int) -> "_Selection":
        """The filters for an entry, which goes by any of these names."""
        return self._replace(
            include=_filters_for(names, self.include),
            exclude=_filters_for(names, self.exclude),
        )


def _is_whole(filter_: Any) -> bool:
    return filter_ is True or filter_ is ...


def _filters_for(names: tuple[str | int, ...], filters: list[Any]) -> list[Any]:
    found: list[Any] = []
    for each in filters:
        if _is_whole(each):
            found.append(True)
            continue
        for name in (*names, "__all__"):
            inner = each.get(name, False) if isinstance(each, Mapping) else name in each
            if inner is not False:
                found.append(inner)
    return found


def written(value: Any, declared: Any, info: Any, *, strict: bool) -> Any:
    """The JSON of a value that stands where `declared` is, under a serializer's `info`."""
    include = [True if info.include is None else info.include]
    exclude = [] if info.exclude is None else [info.exclude]
    selection = _Selection(include, exclude, keeps_objects_closed=strict)
    data = encode(value)
    try:
        return _selected(value, data, selection, info, declared)
    except DecodeError as error:
        raise EncodeError(error) from None


def _selected(
    value: Any, data: Any, selection: _Selection, info: Any, declared: Any = None
) -> Any:
    """Walks a value beside its JSON."""
    if isinstance(value, UnknownVariant):
        value = value.raw
    if isinstance(value, WireModel):
        return _selected_fields(value, data, selection, info, declared)
    if isinstance(data, dict):
        value = with_text_keys(value)
        entries = ((key, selection.inside(key)) for key in data)
        return {
            key: _entry(key, value[key], data[key], inner, info)
            for key, inner in entries
            if not inner.is_left_out
        }
    if isinstance(data, list):
        items = []
        for index, item in enumerate(value):
            inner = selection.inside(index, index - len(data))
            if not inner.is_left_out:
                items.append(_entry(index, item, data[index], inner, info))
        return items
    if (
        isinstance(data, ExactNumber)
        and info.mode_is_json()
        and not is_near_float(data)
    ):
        expected = "a number that pydantic can write, or else `dumps` as the writer"
        raise DecodeError(expected, "one with more digits than a float holds")
    return data


def _entry(step: str | int, value: Any, data: Any, inner: _Selection, info: Any) -> Any:
    try:
        return _selected(value, data, inner, info)
    except DecodeError as error:
        error._steps.append(step)
        raise


def _selected_fields(
    model: WireModel, data: Any, selection: _Selection, info: Any, declared: Any
) -> dict[str, Any]:
    _, attributes, absent = _layout(model)
    # As with pydantic's own models, a subclass shows only the declared class's fields.
    hidden = set(_own_fields(type(model)))
    if isinstance(declared, type) and issubclass(declared, WireModel):
        hidden -= set(_own_fields(declared))
    extras = with_text_keys(model.extra_fields or {})
    kept = {}
    for key, item in data.items():
        name: str = attributes.get(key) or key
        inner = selection.inside(key, name)
        is_default = item is None and absent.get(name, False) is None
        if inner.is_left_out or key in hidden:
            continue
        if (item is None and info.exclude_none) or (
            is_default and info.exclude_defaults
        ):
            continue
        if key in attributes:
            value = getattr(model, name)
        elif key in model._fixed_keys:
            value = item
        else:
            if selection.keeps_objects_closed:
                _refuse_if_closed(model, key)
            value = extras[key]
        kept[key] = _entry(key, value, item, inner, info)
    return kept


def _refuse_if_closed(model: WireModel, key: str) -> None:
    patterns = model._only_keys
    if patterns is not None and not any(pattern(each).search(key) for each in patterns):
        expected = f"only the keys of {type(model).__name__}, which is closed"
        raise DecodeError(expected, "another key", key)
