"""What the reducer tests share."""

WITHOUT_EFFECT = {
    "automation/createRequested",
    "automation/updateRequested",
    "automationRun/cancelRequested",
    "resourceWatch/changed",
    "terminal/input",
}
"""Requests and events, which by design leave the state alone."""


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return [without_nulls(each) for each in value] if isinstance(value, list) else value


def differences(left, right, path=""):
    """The paths at which two JSON values differ."""
    if isinstance(left, dict) and isinstance(right, dict):
        found = [f"{path}.{key}" for key in left.keys() ^ right.keys()]
        for key in left.keys() & right.keys():
            found += differences(left[key], right[key], f"{path}.{key}")
        return sorted(found)
    if isinstance(left, list) and isinstance(right, list) and len(left) == len(right):
        pairs = enumerate(zip(left, right, strict=True))
        return [found for at, pair in pairs for found in differences(*pair, f"{path}[{at}]")]
    return [] if type(left) is type(right) and left == right else [path]
