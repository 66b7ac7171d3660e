import Foundation

/// How a `Date` in a type of your own is written.
public enum WireDateFormat: Sendable {
    /// As `Date` itself does, and `JSONEncoder` by default: in seconds since 2001.
    case deferredToDate
    case secondsSince1970
    case millisecondsSince1970
    /// Such as `2030-01-02T03:04:05Z`. Fractions of a second are read, and written if there are any.
    case iso8601
}

/// How the properties of a type of your own are named. A model's keys and a dictionary's stay.
public enum WireKeyFormat: Sendable {
    case asDeclared
    /// `takenAt` is `taken_at`, and `pageURL` is `page_url`.
    case snakeCase

    func name(of key: any CodingKey) -> String {
        guard self == .snakeCase else { return key.stringValue }
        let wordStart = "(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"
        return key.stringValue.replacingOccurrences(of: wordStart, with: "_", options: .regularExpression).lowercased()
    }
}

/// Takes the place of `JSONDecoder` for a type of your own, so that the models in it stay exact.
public struct WireDecoder {
    public var dates: WireDateFormat
    public var keys: WireKeyFormat
    public var userInfo: [CodingUserInfoKey: Any] = [:]

    public init(dates: WireDateFormat = .deferredToDate, keys: WireKeyFormat = .asDeclared) {
        self.dates = dates
        self.keys = keys
    }

    public func decode<T: Decodable>(_ type: T.Type, from data: Data) throws -> T {
        try decode(type, from: asDecodingError { try JSONParser.parse(Array(data)) })
    }

    public func decode<T: Decodable>(_ type: T.Type, from json: JSONValue) throws -> T {
        try Place(json: json, codingPath: [], options: self).decode(type)
    }
}

/// Any `Dictionary`, whose keys are data and not the names of properties.
protocol WireDictionary {}

extension Dictionary: WireDictionary {}

extension WireDecoder {
    /// One value, and the way to it.
    struct Place: Decoder {
        let json: JSONValue
        let codingPath: [any CodingKey]
        let options: WireDecoder
        var isDictionary = false

        var userInfo: [CodingUserInfoKey: Any] { options.userInfo }

        func inside(_ key: any CodingKey, _ item: JSONValue) -> Place {
            Place(json: item, codingPath: codingPath + [key], options: options)
        }

        func mismatch(_ type: Any.Type) -> DecodingError {
            let context = DecodingError.Context(
                codingPath: codingPath, debugDescription: "expected \(type), got \(json.typeName)")
            return json.isNull ? .valueNotFound(type, context) : .typeMismatch(type, context)
        }

        func corrupted(_ reason: String) -> DecodingError {
            .dataCorrupted(.init(codingPath: codingPath, debugDescription: reason))
        }

        func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
            guard let object = json.objectValue else { throw mismatch([String: Any].self) }
            if isDictionary && (Set(object.map(\.key)).count < object.count || !object.utf16Keys.isEmpty) {
                throw corrupted("a Dictionary would merge or drop some of these keys")
            }
            return KeyedDecodingContainer(Keyed(place: self, object: object))
        }

        func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
            guard let items = json.arrayValue else { throw mismatch([Any].self) }
            return Unkeyed(place: self, items: items)
        }

        func singleValueContainer() -> any SingleValueDecodingContainer { self }
    }
}

extension WireDecoder.Place: SingleValueDecodingContainer {
    func decodeNil() -> Bool { json.isNull }

    func decode<T: Decodable>(_ type: T.Type) throws -> T {
        if let special = try special(type) { return special }
        var place = self
        place.isDictionary = type is any WireDictionary.Type
        return try T(from: place)
    }

    func decode(_ type: Bool.Type) throws -> Bool { try required(json.boolValue) }
    func decode(_ type: String.Type) throws -> String { try required(json.stringValue) }
    func decode(_ type: Double.Type) throws -> Double { try real() }
    func decode(_ type: Float.Type) throws -> Float { try real() }
    func decode(_ type: Int.Type) throws -> Int { try integer() }
    func decode(_ type: Int8.Type) throws -> Int8 { try integer() }
    func decode(_ type: Int16.Type) throws -> Int16 { try integer() }
    func decode(_ type: Int32.Type) throws -> Int32 { try integer() }
    func decode(_ type: Int64.Type) throws -> Int64 { try integer() }
    func decode(_ type: UInt.Type) throws -> UInt { try integer() }
    func decode(_ type: UInt8.Type) throws -> UInt8 { try integer() }
    func decode(_ type: UInt16.Type) throws -> UInt16 { try integer() }
    func decode(_ type: UInt32.Type) throws -> UInt32 { try integer() }
    func decode(_ type: UInt64.Type) throws -> UInt64 { try integer() }

    private func required<T>(_ value: T?) throws -> T {
        guard let value else { throw mismatch(T.self) }
        return value
    }

    private func number(for type: Any.Type) throws -> JSONNumber {
        guard let number = json.numberValue else { throw mismatch(type) }
        return number
    }

    private func integer<T: FixedWidthInteger>() throws -> T {
        guard let value: T = try number(for: T.self).exactly() else { throw corrupted("\(T.self) cannot hold the number") }
        return value
    }

    private func real<T: BinaryFloatingPoint>() throws -> T {
        let value = T(try number(for: T.self).doubleValue)
        guard value.isFinite else { throw corrupted("the number is too large for \(T.self)") }
        return value
    }

    /// The types that `JSONDecoder` reads in its own way too.
    private func special<T>(_ type: T.Type) throws -> T? {
        func valid(_ value: Any?) throws -> T {
            guard let value = value as? T else { throw corrupted("this is no valid \(type)") }
            return value
        }
        if type == Date.self { return try valid(date()) }
        if type == URL.self { return try valid(URL(string: decode(String.self))) }
        if type == Data.self { return try valid(Data(base64Encoded: decode(String.self))) }
        if type == Decimal.self { return try valid(Decimal(string: number(for: type).description)) }
        return nil
    }

    private func date() throws -> Date? {
        switch options.dates {
        case .deferredToDate: return try Date(from: self)
        case .secondsSince1970: return Date(timeIntervalSince1970: try real())
        case .millisecondsSince1970: return Date(timeIntervalSince1970: try decode(Double.self) / 1000)
        case .iso8601:
            let text = try decode(String.self)
            let formatter = ISO8601DateFormatter()
            if text.contains(".") { formatter.formatOptions.insert(.withFractionalSeconds) }
            return formatter.date(from: text)
        }
    }
}

extension WireDecoder {
    struct Keyed<Key: CodingKey>: KeyedDecodingContainerProtocol {
        let place: Place
        let object: JSONObject

        var codingPath: [any CodingKey] { place.codingPath }
        var allKeys: [Key] { object.compactMap { key(named: $0.key) } }

        private var format: WireKeyFormat { place.isDictionary ? .asDeclared : place.options.keys }

        private func key(named name: String) -> Key? {
            let words = name.split(separator: "_")
            guard format == .snakeCase, let first = words.first else { return Key(stringValue: name) }
            return Key(stringValue: String(first) + words.dropFirst().map(\.capitalized).joined())
        }

        private func at(_ key: any CodingKey) throws -> Place {
            guard let item = object[format.name(of: key)] else {
                let reason = "the key \(JSONPrinter.quoted(format.name(of: key))) is required"
                throw DecodingError.keyNotFound(key, .init(codingPath: codingPath, debugDescription: reason))
            }
            return place.inside(key, item)
        }

        func contains(_ key: Key) -> Bool { object.position(of: format.name(of: key)) != nil }
        func decodeNil(forKey key: Key) throws -> Bool { try at(key).decodeNil() }
        func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T { try at(key).decode(type) }

        func nestedContainer<Inner: CodingKey>(
            keyedBy type: Inner.Type, forKey key: Key
        ) throws -> KeyedDecodingContainer<Inner> {
            try at(key).container(keyedBy: type)
        }

        func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
            try at(key).unkeyedContainer()
        }

        func superDecoder() throws -> any Decoder { try at(PathStep("super")) }
        func superDecoder(forKey key: Key) throws -> any Decoder { try at(key) }
    }

    struct Unkeyed: UnkeyedDecodingContainer {
        let place: Place
        let items: [JSONValue]
        var currentIndex = 0

        var codingPath: [any CodingKey] { place.codingPath }
        var count: Int? { items.count }
        var isAtEnd: Bool { currentIndex == items.count }

        /// Moves on only if the item was read, so that a caller can try another type.
        private mutating func next<T>(_ read: (Place) throws -> T) throws -> T {
            guard !isAtEnd else {
                throw DecodingError.valueNotFound(
                    T.self, .init(codingPath: codingPath, debugDescription: "the array has no more items"))
            }
            let value = try read(place.inside(PathStep.index(currentIndex), items[currentIndex]))
            currentIndex += 1
            return value
        }

        mutating func decodeNil() throws -> Bool {
            let isNull = try next { $0.decodeNil() }
            if !isNull { currentIndex -= 1 }
            return isNull
        }

        mutating func decode<T: Decodable>(_ type: T.Type) throws -> T { try next { try $0.decode(type) } }

        mutating func nestedContainer<Inner: CodingKey>(keyedBy type: Inner.Type) throws -> KeyedDecodingContainer<Inner> {
            try next { try $0.container(keyedBy: type) }
        }

        mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
            try next { try $0.unkeyedContainer() }
        }

        mutating func superDecoder() throws -> any Decoder { try next { $0 } }
    }
}
