/// Reads JSON text. Foundation's parsers round numbers and merge canonically equivalent keys.
struct JSONParser {
    private let bytes: [UInt8]
    private var offset = 0
    private var path: [PathStep] = []

    static func parse(_ bytes: [UInt8]) throws -> JSONValue {
        var parser = JSONParser(bytes: bytes)
        let value = try parser.value()
        parser.skipSpace()
        guard parser.offset == bytes.count else { throw parser.expected("the end of the text") }
        return value
    }

    private init(bytes: [UInt8]) { self.bytes = bytes }

    /// The next byte. Zero stands for the end, since it is valid nowhere.
    private var next: UInt8 { offset < bytes.count ? bytes[offset] : 0 }

    private func expected(_ what: String) -> WireError {
        WireError(path, "expected \(what) at byte \(offset)")
    }

    private mutating func skipSpace() {
        while next == 0x20 || next == 0x0A || next == 0x0D || next == 0x09 { offset += 1 }
    }

    private mutating func take(_ character: Unicode.Scalar) -> Bool {
        guard next == UInt8(ascii: character) else { return false }
        offset += 1
        return true
    }

    private mutating func takeAfterSpace(_ character: Unicode.Scalar) -> Bool {
        skipSpace()
        return take(character)
    }

    private mutating func take(word: String) -> Bool {
        guard bytes[offset...].starts(with: word.utf8) else { return false }
        offset += word.utf8.count
        return true
    }

    private mutating func value() throws -> JSONValue {
        try WireError.checkDepth(path)
        if takeAfterSpace("\"") { return try string() }
        if take("{") { return .object(try object()) }
        if take("[") { return .array(try array()) }
        if next.isDigit || next == UInt8(ascii: "-") { return .number(try number()) }
        if take(word: "true") { return .bool(true) }
        if take(word: "false") { return .bool(false) }
        if take(word: "null") { return .null }
        throw expected("a JSON value")
    }

    private mutating func object() throws -> JSONObject {
        var object = JSONObject()
        if takeAfterSpace("}") { return object }
        repeat {
            guard takeAfterSpace("\"") else { throw expected("a key") }
            let key = try string()
            guard takeAfterSpace(":") else { throw expected("':'") }
            path.append(PathStep(key.stringValue ?? key.debugDescription))
            let item = try value()
            object.set(item, for: key)
            path.removeLast()
        } while takeAfterSpace(",")
        guard take("}") else { throw expected("',' or '}'") }
        return object
    }

    private mutating func array() throws -> [JSONValue] {
        var items: [JSONValue] = []
        if takeAfterSpace("]") { return items }
        repeat {
            path.append(.index(items.count))
            items.append(try value())
            path.removeLast()
        } while takeAfterSpace(",")
        guard take("]") else { throw expected("',' or ']'") }
        return items
    }

    private mutating func number() throws -> JSONNumber {
        let start = offset
        _ = take("-")
        if !take("0") { try digits() }
        if take(".") { try digits() }
        if take("e") || take("E") {
            if !take("+") { _ = take("-") }
            try digits()
        }
        return JSONNumber(text: String(decoding: bytes[start..<offset], as: UTF8.self))
    }

    private mutating func digits() throws {
        guard next.isDigit else { throw expected("a digit") }
        while next.isDigit { offset += 1 }
    }

    private mutating func string() throws -> JSONValue {
        var text = ""
        // All that came before `text`, once there has been half of a surrogate pair.
        var units: [UInt16] = []
        while true {
            let start = offset
            while next >= 0x20 && next != 0x22 && next != 0x5C { offset += 1 }
            let run = String(decoding: bytes[start..<offset], as: UTF8.self)
            // Decoding repairs bad UTF-8 without a word, which changes the bytes.
            guard run.utf8.elementsEqual(bytes[start..<offset]) else {
                offset = start
                throw expected("valid UTF-8 in the text")
            }
            text += run
            if take("\"") { return units.isEmpty ? .string(text) : .utf16(units + text.utf16) }
            guard take("\\") else { throw expected("'\"'") }
            let code = try escaped()
            if let scalar = Unicode.Scalar(code) {
                text.unicodeScalars.append(scalar)
            } else {
                units += text.utf16
                units.append(UInt16(code))
                text = ""
            }
        }
    }

    /// The code point of an escape, or of two that are a surrogate pair.
    private mutating func escaped() throws -> Int {
        for (letter, meant) in zip("\"\\/nrtbf".unicodeScalars, "\"\\/\n\r\t\u{8}\u{C}".utf8) where take(letter) {
            return Int(meant)
        }
        guard take("u") else { throw expected("an escape") }
        let code = try codeUnit()
        let afterFirst = offset
        if UTF16.isLeadSurrogate(UInt16(code)), take(word: "\\u") {
            let trail = try codeUnit()
            if UTF16.isTrailSurrogate(UInt16(trail)) { return 0x10000 + ((code & 0x3FF) << 10 | trail & 0x3FF) }
        }
        offset = afterFirst
        return code
    }

    private mutating func codeUnit() throws -> Int {
        var code = 0
        for _ in 0..<4 {
            guard let digit = Character(Unicode.Scalar(next)).hexDigitValue else {
                throw expected("a hexadecimal digit")
            }
            code = code * 16 + digit
            offset += 1
        }
        return code
    }
}

extension JSONObject {
    fileprivate mutating func set(_ item: JSONValue, for key: JSONValue) {
        if case .string(let name) = key { self[name] = item }
        if case .utf16(let units) = key { utf16Keys[units] = item }
    }
}

/// Writes compact JSON text.
struct JSONPrinter {
    private(set) var bytes: [UInt8] = []
    private var path: [PathStep] = []

    static func quoted(_ text: String) -> String {
        var printer = JSONPrinter()
        printer.write(string: text)
        return String(decoding: printer.bytes, as: UTF8.self)
    }

    static func quoted(units: [UInt16]) -> String {
        let parts = units.map { unit -> String in
            let isPlain = (0x20..<0x7F).contains(unit) && unit != 0x22 && unit != 0x5C
            if isPlain { return String(Unicode.Scalar(UInt8(unit))) }
            return "\\u" + String(0x10000 + Int(unit), radix: 16).dropFirst()
        }
        return "\"\(parts.joined())\""
    }

    mutating func write(_ json: JSONValue) throws {
        try WireError.checkDepth(path)
        switch json {
        case .null: write(text: "null")
        case .bool(let value): write(text: value ? "true" : "false")
        case .string(let value): write(string: value)
        case .utf16(let units): write(text: Self.quoted(units: units))
        case .number(let value):
            guard value.isFinite else { throw WireError(path, "JSON cannot hold \(value)") }
            write(text: value.description)
        case .array(let items):
            write(text: "[")
            for (index, item) in items.enumerated() {
                if index > 0 { write(text: ",") }
                try write(item, at: .index(index))
            }
            write(text: "]")
        case .object(let object):
            write(text: "{")
            for (index, entry) in object.enumerated() {
                if index > 0 { write(text: ",") }
                write(string: entry.key)
                write(text: ":")
                try write(entry.value, at: PathStep(entry.key))
            }
            try write(utf16KeysOf: object)
            write(text: "}")
        }
    }

    private mutating func write(_ json: JSONValue, at step: PathStep) throws {
        path.append(step)
        try write(json)
        path.removeLast()
    }

    private mutating func write(utf16KeysOf object: JSONObject) throws {
        let entries = object.utf16Keys.sorted { $0.key.lexicographicallyPrecedes($1.key) }
        for (index, entry) in entries.enumerated() {
            if index > 0 || !object.isEmpty { write(text: ",") }
            let key = Self.quoted(units: entry.key)
            write(text: key + ":")
            try write(entry.value, at: PathStep(key))
        }
    }

    private mutating func write(text: String) { bytes.append(contentsOf: text.utf8) }

    private mutating func write(string: String) {
        bytes.append(0x22)
        for byte in string.utf8 {
            switch byte {
            case 0x22: write(text: "\\\"")
            case 0x5C: write(text: "\\\\")
            case 0x0A: write(text: "\\n")
            case _ where byte < 0x20:
                write(text: (byte < 0x10 ? "\\u000" : "\\u00") + String(byte, radix: 16))
            default: bytes.append(byte)
            }
        }
        bytes.append(0x22)
    }
}
