/// What ``WireJSON`` reads and writes: a generated type, a scalar, or a collection of them.
public protocol WireValue: Codable, Hashable, Sendable {
    static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self
    var _json: JSONValue { get }
}

/// A type of this package. Two values are equal when they encode to the same JSON.
public protocol WireModel: WireValue {}

extension WireModel {
    public static func == (left: Self, right: Self) -> Bool { left._json == right._json }
    public func hash(into hasher: inout Hasher) { hasher.combine(_json) }
}

/// An enum. If it is open, any raw value is valid.
public protocol WireEnum: WireModel, RawRepresentable where RawValue: WireValue {
    /// The values that the protocol names.
    static var knownValues: [Self] { get }
}

extension WireEnum {
    /// Whether the protocol names this value. A newer peer may send one that it does not.
    public var isKnown: Bool { Self.declares(_json) }

    static func declares(_ json: JSONValue) -> Bool { knownValues.contains { $0._json == json } }

    public static func == (left: Self, right: Self) -> Bool { left._json == right._json }
    public func hash(into hasher: inout Hasher) { hasher.combine(rawValue) }
    public var hashValue: Int { rawValue.hashValue }

    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        let raw: RawValue = try reader.read(json)
        if case .number = json, !json.isWrittenAsInteger { throw reader.mismatch("an integer", json) }
        if let known = knownValues.first(where: { $0._json == json }) {
            reader.score += 1
            return known
        }
        // A closed enum's initializer would take any canonically equivalent string.
        if let unknown = Self(rawValue: raw), unknown._json == json { return unknown }
        throw reader.notAmong(knownValues.map(\._json), json)
    }

    public var _json: JSONValue { rawValue._json }
}

extension WireEnum where Self: CaseIterable {
    public static var knownValues: [Self] { Array(allCases) }
}

/// A set of flags. Bits that the protocol does not name are kept.
public protocol WireFlags: WireModel, OptionSet where RawValue == UInt64 {}

extension WireFlags {
    public static func == (left: Self, right: Self) -> Bool { left.rawValue == right.rawValue }
    public func hash(into hasher: inout Hasher) { hasher.combine(rawValue) }
    public var hashValue: Int { rawValue.hashValue }

    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        guard case .number(let number) = json, let bits = UInt64(number.description) else {
            throw reader.mismatch("an integer of at most 64 flags", json)
        }
        reader.score += 1
        return Self(rawValue: bits)
    }

    public var _json: JSONValue { .number(JSONNumber(rawValue)) }
}

/// A field for which null and absence mean different things.
public enum ThreeState<Value: WireValue>: Hashable, Sendable {
    case absent
    case null
    case value(Value)

    /// The value, unless the field is absent or null.
    public var value: Value? {
        guard case .value(let value) = self else { return nil }
        return value
    }
}

/// Stores a value on the heap, so that a struct can contain itself.
@propertyWrapper
public struct Indirect<Value: Sendable>: Sendable {
    private var storage: [Value]

    public init(wrappedValue: Value) { storage = [wrappedValue] }

    public var wrappedValue: Value {
        get { storage[0] }
        set { storage[0] = newValue }
    }
}

extension Indirect: Swift.CustomDebugStringConvertible, CustomReflectable {
    public var debugDescription: String { String(reflecting: wrappedValue) }
    public var customMirror: Mirror { Mirror(reflecting: wrappedValue) }
}

/// The type whose only value is null.
public struct JSONNull: WireModel {
    public init() {}

    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        try reader.read(json, exactly: .null, as: Self())
    }

    public var _json: JSONValue { .null }
}

/// The type that has no value.
public struct JSONNever: WireModel {
    private init() {}

    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        throw reader.mismatch("no value", json)
    }

    public var _json: JSONValue { .null }
}

/// A method that is answered, with the types of its parameters and its result.
public struct WireCommand<Params: WireValue, Response: WireValue>: Sendable {
    public let name: String
}

/// A method that is not answered, with the type of its parameters.
public struct WireNotification<Params: WireValue>: Sendable {
    public let name: String
}

extension String: WireValue {
    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        if case .utf16 = json { throw reader.refusal("a String cannot hold half of a surrogate pair") }
        guard case .string(let value) = json else { throw reader.mismatch("a string", json) }
        return value
    }

    public var _json: JSONValue { .string(self) }
}

extension Bool: WireValue {
    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        guard case .bool(let value) = json else { throw reader.mismatch("a boolean", json) }
        return value
    }

    public var _json: JSONValue { .bool(self) }
}

extension Int64: WireValue {
    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        guard case .number(let number) = json, let value = number.int64Value else {
            throw reader.mismatch("a 64-bit integer", json)
        }
        return value
    }

    public var _json: JSONValue { .number(JSONNumber(self)) }
}

extension Optional: WireValue where Wrapped: WireValue {
    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        if case .null = json { return nil }
        return .some(try Wrapped._decode(json, reader))
    }

    public var _json: JSONValue { map(\._json) ?? .null }
}

extension Array: WireValue where Element: WireValue {
    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        var items = try ItemReader(json, reader, count: 0...Int.max)
        return try items.rest()
    }

    public var _json: JSONValue { .array(map { $0._json }) }
}

extension Dictionary: WireValue where Key == String, Value: WireValue {
    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        var entries: Self = [:]
        let object = try JSONObject._decode(json, reader)
        guard object.utf16Keys.isEmpty else { throw reader.refusal("a key has half of a surrogate pair") }
        for (key, item) in object {
            let value: Value = try reader.read(item, at: PathStep(key))
            guard case .none = entries.updateValue(value, forKey: key) else {
                throw reader.refusal("a Dictionary would merge this key with another", at: key)
            }
        }
        return entries
    }

    public var _json: JSONValue {
        .object(JSONObject(sorted { $0.key < $1.key }.map { ($0.key, $0.value._json) }))
    }
}
