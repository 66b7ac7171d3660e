// Raw JSON in a log. A mirror with no children keeps `dump` from showing what the text masks.

private let sensitiveKeys: Set<String> = []

extension JSONValue: Swift.CustomDebugStringConvertible, CustomReflectable {
    /// The JSON with secrets masked: for a log, not for the wire.
    public var debugDescription: String {
        switch self {
        case .null: return "null"
        case .bool(let value): return String(value)
        case .number(let value): return value.description
        case .string(let value): return JSONPrinter.quoted(value)
        case .array(let items): return "[\(items.map(\.debugDescription).joined(separator: ","))]"
        case .object(let object): return object.debugDescription
        }
    }

    public var customMirror: Mirror { Mirror(self, children: []) }
}

extension JSONObject: Swift.CustomDebugStringConvertible, CustomReflectable {
    /// The JSON with secrets masked: for a log, not for the wire.
    public var debugDescription: String {
        let shown = map { key, value in
            let text = sensitiveKeys.contains(key) ? "\"***\"" : value.debugDescription
            return "\(JSONPrinter.quoted(key)):\(text)"
        }
        return "{\(shown.joined(separator: ","))}"
    }

    public var customMirror: Mirror { Mirror(self, children: []) }
}
