import Foundation

/// Takes the place of `JSONEncoder` for a type of your own, so that the models in it stay exact.
public struct WireEncoder {
    public var dates: WireDateFormat
    public var keys: WireKeyFormat
    public var userInfo: [CodingUserInfoKey: Any] = [:]

    public init(dates: WireDateFormat = .deferredToDate, keys: WireKeyFormat = .asDeclared) {
        self.dates = dates
        self.keys = keys
    }

    /// Compact JSON in UTF-8.
    public func encode(_ value: some Encodable) throws -> Data {
        try WireJSON.encode(json(of: value))
    }

    /// The value as raw JSON.
    public func json(of value: some Encodable) throws -> JSONValue {
        let root = Place(codingPath: [], options: self)
        try root.encode(value)
        return root.json
    }
}

extension WireEncoder {
    /// One value while it is written. Its containers may be kept, and added to in any order.
    final class Place: Encoder {
        let codingPath: [any CodingKey]
        let options: WireEncoder
        private var isDictionary = false
        private var single: JSONValue?
        fileprivate var items: [Place]?
        private var entries: [(key: String, place: Place)] = []
        private var positions: [ExactString: Int] = [:]

        init(codingPath: [any CodingKey], options: WireEncoder) {
            self.codingPath = codingPath
            self.options = options
        }

        var userInfo: [CodingUserInfoKey: Any] { options.userInfo }

        var json: JSONValue {
            if let items { return .array(items.map(\.json)) }
            let written = isDictionary ? entries.sorted { $0.key < $1.key } : entries
            guard let single else { return .object(JSONObject(written.map { ($0.key, $0.place.json) })) }
            // A type may write a model and keys of its own into one object.
            guard var object = single.objectValue else { return single }
            for (key, place) in written { object[key] = place.json }
            return .object(object)
        }

        fileprivate func entry(_ key: any CodingKey) -> Place {
            let name = isDictionary ? key.stringValue : options.keys.name(of: key)
            if let position = positions[ExactString(text: name)] { return entries[position].place }
            let place = Place(codingPath: codingPath + [key], options: options)
            positions[ExactString(text: name)] = entries.count
            entries.append((name, place))
            return place
        }

        fileprivate func item() -> Place {
            let place = Place(codingPath: codingPath + [PathStep.index(items?.count ?? 0)], options: options)
            items?.append(place)
            return place
        }

        func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
            KeyedEncodingContainer(Keyed(place: self))
        }

        func unkeyedContainer() -> any UnkeyedEncodingContainer {
            if items == nil { items = [] }
            return Unkeyed(place: self)
        }

        func singleValueContainer() -> any SingleValueEncodingContainer { self }
    }
}

extension WireEncoder.Place: SingleValueEncodingContainer {
    func write(_ json: JSONValue) { single = json }

    func encodeNil() { write(.null) }

    func encode<T: Encodable>(_ value: T) throws {
        try WireError.checkDepth(codingPath.map(PathStep.init(codingKey:)))
        // The types that `JSONEncoder` writes in its own way too.
        if T.self == Date.self, let date = value as? Date { return try write(date) }
        if T.self == URL.self, let url = value as? URL { return encode(url.absoluteString) }
        if T.self == Data.self, let data = value as? Data { return encode(data.base64EncodedString()) }
        if T.self == Decimal.self, let decimal = value as? Decimal { return try write(digits: decimal.description) }
        isDictionary = T.self is any WireDictionary.Type
        try value.encode(to: self)
    }

    func encode(_ value: Bool) { write(.bool(value)) }
    func encode(_ value: String) { write(.string(value)) }
    func encode(_ value: Double) throws { try write(digits: value.description) }
    func encode(_ value: Float) throws { try write(digits: value.description) }
    func encode(_ value: Int) { write(.number(JSONNumber(value))) }
    func encode(_ value: Int8) { write(.number(JSONNumber(value))) }
    func encode(_ value: Int16) { write(.number(JSONNumber(value))) }
    func encode(_ value: Int32) { write(.number(JSONNumber(value))) }
    func encode(_ value: Int64) { write(.number(JSONNumber(value))) }
    func encode(_ value: UInt) { write(.number(JSONNumber(value))) }
    func encode(_ value: UInt8) { write(.number(JSONNumber(value))) }
    func encode(_ value: UInt16) { write(.number(JSONNumber(value))) }
    func encode(_ value: UInt32) { write(.number(JSONNumber(value))) }
    func encode(_ value: UInt64) { write(.number(JSONNumber(value))) }

    private func write(digits: String) throws {
        let number = JSONNumber(text: digits.hasSuffix(".0") ? String(digits.dropLast(2)) : digits)
        guard number.isFinite else {
            throw EncodingError.invalidValue(
                number, .init(codingPath: codingPath, debugDescription: "JSON cannot hold \(digits)"))
        }
        write(.number(number))
    }

    private func write(_ date: Date) throws {
        let seconds = date.timeIntervalSince1970
        switch options.dates {
        case .deferredToDate: try date.encode(to: self)
        case .secondsSince1970: try encode(seconds)
        case .millisecondsSince1970: try encode(seconds * 1000)
        case .iso8601:
            let formatter = ISO8601DateFormatter()
            if seconds != seconds.rounded() { formatter.formatOptions.insert(.withFractionalSeconds) }
            encode(formatter.string(from: date))
        }
    }
}

extension WireEncoder {
    struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol {
        let place: Place

        var codingPath: [any CodingKey] { place.codingPath }

        func encodeNil(forKey key: Key) { place.entry(key).encodeNil() }
        func encode<T: Encodable>(_ value: T, forKey key: Key) throws { try place.entry(key).encode(value) }

        func nestedContainer<Inner: CodingKey>(keyedBy type: Inner.Type, forKey key: Key) -> KeyedEncodingContainer<Inner> {
            place.entry(key).container(keyedBy: type)
        }

        func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
            place.entry(key).unkeyedContainer()
        }

        func superEncoder() -> any Encoder { place.entry(PathStep("super")) }
        func superEncoder(forKey key: Key) -> any Encoder { place.entry(key) }
    }

    struct Unkeyed: UnkeyedEncodingContainer {
        let place: Place

        var codingPath: [any CodingKey] { place.codingPath }
        var count: Int { place.items?.count ?? 0 }

        func encodeNil() { place.item().encodeNil() }
        func encode<T: Encodable>(_ value: T) throws { try place.item().encode(value) }

        func nestedContainer<Inner: CodingKey>(keyedBy type: Inner.Type) -> KeyedEncodingContainer<Inner> {
            place.item().container(keyedBy: type)
        }

        func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { place.item().unkeyedContainer() }
        func superEncoder() -> any Encoder { place.item() }
    }
}
