"""The global types that need no declaration: the language's, and those of browsers and Node."""

FROM_SIGNATURES = ("ReturnType", "Parameters", "ConstructorParameters", "InstanceType")
ARITY = {
    **dict.fromkeys(["Object", "String", "Number", "Boolean", "PropertyKey"], 0),
    **dict.fromkeys(["Uppercase", "Lowercase", "Capitalize", "Uncapitalize"], 1),
    **dict.fromkeys(["Array", "ReadonlyArray", "Partial", "Required", "Readonly"], 1),
    **dict.fromkeys(["NonNullable", "NoInfer", "Awaited", *FROM_SIGNATURES], 1),
    **dict.fromkeys(["Record", "Pick", "Omit", "Exclude", "Extract"], 2),
}
"""The types that are evaluated, with how many arguments each takes."""

FUNCTIONS = ("Function", "CallableFunction", "NewableFunction")
WRITTEN_AS_TEXT = {"Date": "date-time", "URL": "uri"}
"""What `JSON.stringify` turns into a string, with the format of that string."""
PLATFORM = frozenset(
    {"AbortController", "AbortSignal", "Blob", "Buffer", "File", "FormData", "URLSearchParams"}
    | {"Request", "RequestInit", "Response", "Headers", "HeadersInit", "BodyInit", "WebSocket"}
    | {"ReadableStream", "WritableStream", "TransformStream", "EventTarget", "MessagePort"}
)
"""Not part of the language, so a project may have its own types with these names."""
NOT_JSON = PLATFORM.union(
    {"RegExp", "Error", "BigInt", "Symbol", "Promise", "PromiseLike", "WeakRef"},
    {"Map", "Set", "WeakMap", "WeakSet", "ReadonlyMap", "ReadonlySet"},
    {"Iterable", "Iterator", "AsyncIterable", "AsyncIterator", "Generator", "AsyncGenerator"},
    {"IterableIterator", "AsyncIterableIterator", "ArrayBufferLike", "ArrayBufferView"},
    {"ArrayBuffer", "SharedArrayBuffer", "DataView", "Uint8ClampedArray"},
    {f"{kind}{bits}Array" for kind in ("Int", "Uint") for bits in (8, 16, 32)},
    {"Float32Array", "Float64Array", "BigInt64Array", "BigUint64Array"},
)
NODE_MODULES = frozenset(
    {"buffer", "child_process", "crypto", "events", "fs", "http", "http2", "https", "net", "os"}
    | {"path", "querystring", "stream", "tls", "url", "util", "worker_threads", "zlib"}
)
"""Those of Node's own modules that types tend to come from."""
STANDARD_NAMES = frozenset({*ARITY, *FUNCTIONS, *WRITTEN_AS_TEXT, *NOT_JSON})
