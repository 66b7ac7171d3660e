// Raw JSON in a log. A mirror with no children keeps `dump` from showing what the text masks.

import Foundation

// Each is compared with a name's words, in lower case and with a space around each.
private let secretParts: [String] = ["{secret parts}"]
private let publicEndings: [String] = ["{public endings}"]
private let secretKeys: [String] = ["{secret keys}"]

/// True for `DB_PASSWORD` and `privateKey`, but not for `maxTokens` or `TOKEN_TTL`.
private func isSecretName(_ name: String) -> Bool {
    if secretKeys.contains(name) { return true }
    let spaced = name.replacingOccurrences(
        of: "[^A-Za-z]+|(?<=[a-z])(?=[A-Z])", with: " ", options: .regularExpression)
    let words = " \(spaced.trimmingCharacters(in: .whitespaces).lowercased()) "
    return secretParts.contains { words.contains($0) }
        && !publicEndings.contains { words.hasSuffix($0) }
}

/// For a log: a value with the secrets in its dictionaries masked, by their keys' names.
func withoutSecrets(_ value: Any) -> Any {
    if let entries = value as? [String: Any] {
        let shown = entries.map { key, item in (key, isSecretName(key) ? "***" : withoutSecrets(item)) }
        return [String: Any](uniqueKeysWithValues: shown)
    }
    if let items = value as? [Any] { return items.map(withoutSecrets) }
    let mirror = Mirror(reflecting: value)
    guard mirror.displayStyle == .enum, let held = mirror.children.first else { return value }
    return withoutSecrets(held.value)
}

extension JSONValue: Swift.CustomDebugStringConvertible, CustomReflectable {
    /// The JSON with secrets masked: for a log, not for the wire.
    public var debugDescription: String {
        switch self {
        case .null: return "null"
        case .bool(let value): return String(value)
        case .number(let value): return value.description
        case .string(let value): return JSONPrinter.quoted(value)
        case .utf16(let units): return JSONPrinter.quoted(units: units)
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
            let text = isSecretName(key) ? "\"***\"" : value.debugDescription
            return "\(JSONPrinter.quoted(key)):\(text)"
        }
        return "{\(shown.joined(separator: ","))}"
    }

    public var customMirror: Mirror { Mirror(self, children: []) }
}
