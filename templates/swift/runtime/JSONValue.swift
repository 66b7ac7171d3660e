/// Any JSON value. Strings and keys are equal only when their code points are.
public enum JSONValue: WireModel {
    case null
    case bool(Bool)
    case number(JSONNumber)
    case string(String)
    case array([JSONValue])
    case object(JSONObject)
    /// A string with half of a surrogate pair, which a `String` cannot hold.
    case utf16([UInt16])

    /// A model, or a type of your own, as raw JSON.
    public init(encoding value: some Encodable) throws { self = try WireEncoder().json(of: value) }

    /// Reads a model, or a type of your own, from this.
    public func decode<T: Decodable>(as type: T.Type = T.self) throws -> T {
        try WireDecoder().decode(type, from: self)
    }

    public var isNull: Bool {
        guard case .null = self else { return false }
        return true
    }

    public var boolValue: Bool? {
        guard case .bool(let value) = self else { return nil }
        return value
    }

    public var stringValue: String? {
        guard case .string(let value) = self else { return nil }
        return value
    }

    public var numberValue: JSONNumber? {
        guard case .number(let value) = self else { return nil }
        return value
    }

    public var arrayValue: [JSONValue]? {
        guard case .array(let items) = self else { return nil }
        return items
    }

    public var objectValue: JSONObject? {
        guard case .object(let object) = self else { return nil }
        return object
    }

    /// The number, if it is whole and fits.
    public var intValue: Int? { numberValue?.exactly() }
    /// The number, if it is whole and fits.
    public var int64Value: Int64? { numberValue?.int64Value }
    /// The nearest `Double`, if this is a number.
    public var doubleValue: Double? { numberValue?.doubleValue }

    /// The value for a key, if this is an object that has it.
    public subscript(key: String) -> JSONValue? { objectValue?[key] }

    /// The item at an index, if this is an array that has it.
    public subscript(index: Int) -> JSONValue? {
        guard let items = arrayValue, items.indices.contains(index) else { return .none }
        return items[index]
    }

    public static func == (left: JSONValue, right: JSONValue) -> Bool {
        switch (left, right) {
        case (.null, .null): return true
        case (.bool(let left), .bool(let right)): return left == right
        case (.number(let left), .number(let right)): return left == right
        case (.string(let left), .string(let right)): return left.isExactly(right)
        case (.array(let left), .array(let right)): return left == right
        case (.object(let left), .object(let right)): return left == right
        case (.utf16(let left), .utf16(let right)): return left == right
        default: return false
        }
    }

    public func hash(into hasher: inout Hasher) {
        switch self {
        case .null: hasher.combine(0)
        case .bool(let value): hasher.combine(value)
        case .number(let value): hasher.combine(value)
        case .string(let value): hasher.combine(value)
        case .array(let value): hasher.combine(value)
        case .object(let value): hasher.combine(value)
        case .utf16(let value): hasher.combine(value)
        }
    }

    public static func _decode(_ json: JSONValue, _ reader: _WireReader) -> Self { json }
    public var _json: JSONValue { self }
}

extension JSONValue: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral,
    ExpressibleByFloatLiteral, ExpressibleByStringLiteral, ExpressibleByArrayLiteral,
    ExpressibleByDictionaryLiteral, ExpressibleByNilLiteral
{
    public init(nilLiteral: ()) { self = .null }
    public init(booleanLiteral value: Bool) { self = .bool(value) }
    public init(integerLiteral value: Int64) { self = .number(JSONNumber(value)) }
    public init(floatLiteral value: Double) { self = .number(JSONNumber(value)) }
    public init(stringLiteral value: String) { self = .string(value) }
    public init(arrayLiteral items: JSONValue...) { self = .array(items) }
    public init(dictionaryLiteral entries: (String, JSONValue)...) {
        self = .object(JSONObject(entries))
    }
}

/// A JSON object. It keeps its keys in order and, unlike a `Dictionary`, keeps apart two keys that
/// differ only in Unicode normalization.
public struct JSONObject: WireModel, RandomAccessCollection, ExpressibleByDictionaryLiteral {
    private var entries: [(key: String, value: JSONValue)] = []
    /// Empty while the object is small enough to search.
    private var positions: [ExactString: Int] = [:]
    /// The entries whose key has half of a surrogate pair. Code cannot name them, but they are kept.
    var utf16Keys: [[UInt16]: JSONValue] = [:]

    public init() {}

    /// Of two entries with the same key, the later one counts.
    public init(_ entries: [(String, JSONValue)]) {
        for (key, value) in entries { self[key] = value }
    }

    public init(dictionaryLiteral entries: (String, JSONValue)...) { self.init(entries) }

    public var startIndex: Int { 0 }
    public var endIndex: Int { entries.count }
    public subscript(position: Int) -> (key: String, value: JSONValue) { entries[position] }

    public subscript(key: String) -> JSONValue? {
        get { position(of: key).map { entries[$0].value } }
        set {
            switch (position(of: key), newValue) {
            case (let position?, let value?):
                entries[position].value = value
            case (let position?, nil):
                entries.remove(at: position)
                positions = [:]
            case (nil, let value?):
                entries.append((key, value))
            case (nil, nil):
                break
            }
            while entries.count > 16 && positions.count < entries.count {
                let position = positions.count
                positions[ExactString(text: entries[position].key)] = position
            }
        }
    }

    func position(of key: String) -> Int? {
        if !positions.isEmpty { return positions[ExactString(text: key)] }
        return entries.firstIndex { $0.key.isExactly(key) }
    }

    public static func == (left: JSONObject, right: JSONObject) -> Bool {
        left.count == right.count && left.utf16Keys == right.utf16Keys
            && left.allSatisfy { right[$0.key] == $0.value }
    }

    public func hash(into hasher: inout Hasher) {
        hasher.combine(reduce(0) { $0 ^ ($1.key.hashValue &+ $1.value.hashValue) })
    }

    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        guard case .object(let object) = json else { throw reader.mismatch("an object", json) }
        return object
    }

    public var _json: JSONValue { .object(self) }
}

/// A JSON number, held as its text so that no digit is lost. `1` equals `1.0`.
public struct JSONNumber: WireModel, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral,
    CustomStringConvertible
{
    /// The number as it is written.
    public let description: String

    init(text: String) { description = text }
    public init(_ value: some BinaryInteger) { description = String(value) }
    /// JSON has no infinity and no NaN: encoding one throws.
    public init(_ value: Double) { description = value.description }
    public init(integerLiteral value: Int64) { self.init(value) }
    public init(floatLiteral value: Double) { self.init(value) }

    /// The nearest `Double`.
    public var doubleValue: Double { Double(description) ?? .nan }

    /// The number, if it is whole and fits.
    public var int64Value: Int64? { exactly() }

    func exactly<T: FixedWidthInteger>() -> T? {
        if let value = T(description) { return value }
        guard let (digits, exponent) = scientific, (0...19).contains(exponent) else { return nil }
        return T(digits + String(repeating: "0", count: exponent))
    }

    var isFinite: Bool { description.last?.isNumber ?? false }

    var isWrittenAsInteger: Bool {
        description.utf8.allSatisfy { $0 == UInt8(ascii: "-") || $0.isDigit }
    }

    /// Signed digits with no zero at either end, and the power of ten that scales them.
    private var scientific: (digits: String, exponent: Int)? {
        let parts = description.split { $0 == "e" || $0 == "E" }
        guard isFinite, let power = parts.count > 1 ? Int32(parts[1]) : 0 else { return nil }
        let fraction = parts[0].drop { $0 != "." }.dropFirst()
        let digits = parts[0].filter(\.isNumber).drop { $0 == "0" }
        let zeros = digits.reversed().prefix { $0 == "0" }.count
        if digits.isEmpty { return ("0", 0) }
        let sign = description.first == "-" ? "-" : ""
        return (sign + digits.dropLast(zeros), Int(power) - fraction.count + zeros)
    }

    private var canonical: String { scientific.map { "\($0)e\($1)" } ?? description }

    public static func == (left: JSONNumber, right: JSONNumber) -> Bool {
        left.description == right.description || left.canonical == right.canonical
    }

    public func hash(into hasher: inout Hasher) { hasher.combine(canonical) }

    public static func _decode(_ json: JSONValue, _ reader: _WireReader) throws -> Self {
        guard case .number(let number) = json else { throw reader.mismatch("a number", json) }
        return number
    }

    public var _json: JSONValue { .number(self) }
}

/// A string that is compared by code point. `String` holds canonically equivalent texts equal.
struct ExactString: Hashable {
    let text: String

    static func == (left: Self, right: Self) -> Bool { left.text.isExactly(right.text) }
}

extension String {
    func isExactly(_ other: String) -> Bool {
        utf8.count == other.utf8.count && self == other && utf8.elementsEqual(other.utf8)
    }
}

extension UInt8 {
    var isDigit: Bool { self >= UInt8(ascii: "0") && self <= UInt8(ascii: "9") }
}
