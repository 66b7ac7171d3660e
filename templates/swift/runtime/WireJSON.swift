import Foundation

/// Reads and writes JSON without changing any of it. Every refusal is a ``WireError``.
public enum WireJSON {
    public static func decode<T: WireValue>(_ type: T.Type, from data: Data) throws -> T {
        try decode(type, from: JSONParser.parse(Array(data)))
    }

    public static func decode<T: WireValue>(_ type: T.Type, from text: String) throws -> T {
        try decode(type, from: JSONParser.parse(Array(text.utf8)))
    }

    public static func decode<T: WireValue>(_ type: T.Type, from json: JSONValue) throws -> T {
        try T._decode(json, _WireReader())
    }

    /// Compact JSON in UTF-8.
    public static func encode(_ value: some WireValue) throws -> Data {
        var printer = JSONPrinter()
        try printer.write(value._json)
        return Data(printer.bytes)
    }

    /// Compact JSON text.
    public static func text(of value: some WireValue) throws -> String {
        String(decoding: try encode(value), as: UTF8.self)
    }

    /// The value as raw JSON, for a field that takes any.
    public static func value(of value: some WireValue) -> JSONValue { value._json }
}

// The same for a type of your own that has models in it. These throw what any coder does.
extension WireJSON {
    public static func decode<T: Decodable>(_ type: T.Type, from data: Data) throws -> T {
        try WireDecoder().decode(type, from: data)
    }

    public static func decode<T: Decodable>(_ type: T.Type, from text: String) throws -> T {
        try WireDecoder().decode(type, from: Data(text.utf8))
    }

    public static func encode(_ value: some Encodable) throws -> Data { try WireEncoder().encode(value) }

    public static func text(of value: some Encodable) throws -> String {
        String(decoding: try WireEncoder().encode(value), as: UTF8.self)
    }
}

extension WireError: LocalizedError {
    public var errorDescription: String? { description }
}

// The compiler prefers these to the general method, whose `Decoder` hides the text of numbers and
// has merged canonically equivalent keys before any type sees them.
extension JSONDecoder {
    public func decode<T: WireModel>(_ type: T.Type, from data: Data) throws -> T {
        try asDecodingError { try WireJSON.decode(type, from: data) }
    }

    public func decode<T: WireModel>(_ type: [T].Type, from data: Data) throws -> [T] {
        try asDecodingError { try WireJSON.decode(type, from: data) }
    }
}

extension WireModel {
    public init(from decoder: any Decoder) throws { self = try decodeThroughJSON(decoder) }
    public func encode(to encoder: any Encoder) throws { try _json.write(to: encoder) }
}

// `RawRepresentable` brings coders of its own, which are less exact.

extension WireEnum where RawValue == String {
    public init(from decoder: any Decoder) throws { self = try decodeThroughJSON(decoder) }
    public func encode(to encoder: any Encoder) throws { try _json.write(to: encoder) }
}

extension WireEnum where RawValue == Int64 {
    public init(from decoder: any Decoder) throws { self = try decodeThroughJSON(decoder) }
    public func encode(to encoder: any Encoder) throws { try _json.write(to: encoder) }
}

extension WireFlags {
    public init(from decoder: any Decoder) throws { self = try decodeThroughJSON(decoder) }
    public func encode(to encoder: any Encoder) throws { try _json.write(to: encoder) }
}

extension PathStep: CodingKey {
    init(stringValue: String) { self.init(stringValue) }
    init(intValue: Int) { self = .index(intValue) }

    init(codingKey key: any CodingKey) {
        self = key.intValue.map { .index($0) } ?? PathStep(key.stringValue)
    }

    var stringValue: String {
        switch self {
        case .key(let key): return key.text
        case .index(let index): return String(index)
        }
    }

    var intValue: Int? {
        guard case .index(let index) = self else { return nil }
        return index
    }
}

func asDecodingError<T>(under base: [any CodingKey] = [], _ body: () throws -> T) throws -> T {
    do {
        return try body()
    } catch let error as WireError {
        let whole = WireError(base.map(PathStep.init(codingKey:)) + error.steps, error.reason)
        throw DecodingError.dataCorrupted(
            .init(codingPath: whole.steps, debugDescription: "\(whole)", underlyingError: whole))
    }
}

private func decodeThroughJSON<T: WireValue>(_ decoder: any Decoder) throws -> T {
    let json = try (decoder as? WireDecoder.Place)?.json ?? JSONValue(reading: decoder)
    return try asDecodingError(under: decoder.codingPath) { try WireJSON.decode(T.self, from: json) }
}

extension JSONValue {
    fileprivate init(reading decoder: any Decoder) throws {
        try asDecodingError {
            try WireError.checkDepth(decoder.codingPath.map(PathStep.init(codingKey:)), limit: 64)
        }
        let single = try decoder.singleValueContainer()
        if single.decodeNil() {
            self = .null
        } else if let text = try? single.decode(String.self) {
            self = .string(text)
        } else if let flag = try? single.decode(Bool.self) {
            self = .bool(flag)
        } else if (try? decoder.unkeyedContainer()) != nil {
            self = .array(try single.decode([JSONValue].self))
        } else if let nearest = try? single.decode(Double.self) {
            self = .number(try JSONNumber(reading: single, nearest: nearest))
        } else {
            // A dictionary is exempt from `keyDecodingStrategy`, which would rename keys.
            self = try single.decode([String: JSONValue].self)._json
        }
    }

    fileprivate func write(to encoder: any Encoder) throws {
        if let place = encoder as? WireEncoder.Place { return place.write(self) }
        try WireError.checkDepth(encoder.codingPath.map(PathStep.init(codingKey:)), limit: 64)
        var single = encoder.singleValueContainer()
        switch self {
        case .null: try single.encodeNil()
        case .bool(let value): try single.encode(value)
        case .string(let value): try single.encode(value)
        case .array(let items): try single.encode(items)
        case .number(let number): try number.write(to: &single)
        case .utf16: throw unencodable(self, single, "an Encoder cannot write half of a surrogate pair")
        case .object(let object):
            let entries = Dictionary(object.map { ($0.key, $0.value) }) { first, _ in first }
            guard entries.count == object.count, object.utf16Keys.isEmpty else {
                throw unencodable(self, single, "an Encoder would merge or drop some of these keys")
            }
            try single.encode(entries)
        }
    }
}

extension JSONNumber {
    fileprivate init(reading container: any SingleValueDecodingContainer, nearest: Double) throws {
        // `Decimal` has 38 digits. Past them, nothing shows whether an integer was rounded.
        guard abs(nearest) < 1e38 else {
            throw DecodingError.dataCorruptedError(
                in: container, debugDescription: "a Decoder could round this number: use WireDecoder")
        }
        if let decimal = try? container.decode(Decimal.self), decimal.isFinite {
            self.init(text: decimal.description)
        } else if let integer = try? container.decode(Int64.self) {
            self.init(integer)
        } else {
            self.init(nearest)
        }
    }

    fileprivate func write(to container: inout any SingleValueEncodingContainer) throws {
        if let integer = Int64(description) { return try container.encode(integer) }
        if let integer = UInt64(description) { return try container.encode(integer) }
        let fitsDouble = isFinite && JSONNumber(doubleValue) == self
        if fitsDouble && !isWrittenAsInteger { return try container.encode(doubleValue) }
        guard isFinite, let decimal = Decimal(string: description),
            JSONNumber(text: decimal.description) == self
        else { throw unencodable(self, container, "an Encoder cannot write this number exactly") }
        try container.encode(decimal)
    }
}

private func unencodable(
    _ value: Any, _ container: any SingleValueEncodingContainer, _ reason: String
) -> EncodingError {
    .invalidValue(value, .init(codingPath: container.codingPath, debugDescription: reason))
}
