"""The global types that need no declaration: the language's, and those of browsers and Node."""

ARITY = {
    **dict.fromkeys(["Object", "String", "Number", "Boolean", "PropertyKey"], 0),
    **dict.fromkeys(["Uppercase", "Lowercase", "Capitalize", "Uncapitalize"], 1),
    **dict.fromkeys(["Array", "ReadonlyArray", "Partial", "Required", "Readonly"], 1),
    **dict.fromkeys(["NonNullable", "NoInfer"], 1),
    **dict.fromkeys(["Record", "Pick", "Omit", "Exclude", "Extract"], 2),
}
"""The types that are evaluated, with how many arguments each takes."""

FUNCTIONS = ("Function", "CallableFunction", "NewableFunction")
FROM_CODE = ("ReturnType", "Parameters", "ConstructorParameters", "InstanceType", "Awaited")
NOT_JSON = frozenset(
    {"Date", "RegExp", "Error", "URL", "BigInt", "Symbol", "Promise", "PromiseLike", "Blob"}
    | {"Map", "Set", "WeakMap", "WeakSet", "ReadonlyMap", "ReadonlySet", "WeakRef", "Buffer"}
    | {"Iterable", "Iterator", "AsyncIterable", "AsyncIterator", "Generator", "AsyncGenerator"}
    | {"ArrayBuffer", "SharedArrayBuffer", "DataView", "Uint8ClampedArray", "AbortSignal"}
    | {f"{kind}{bits}Array" for kind in ("Int", "Uint") for bits in (8, 16, 32)}
    | {"Float32Array", "Float64Array", "BigInt64Array", "BigUint64Array"}
)
STANDARD_NAMES = frozenset({*ARITY, *FUNCTIONS, *FROM_CODE, *NOT_JSON})
