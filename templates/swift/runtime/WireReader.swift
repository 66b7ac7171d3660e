/// Why a value was refused, and where.
public struct WireError: Error, CustomStringConvertible {
    static let keyIsRequired = "this key is required"

    let steps: [PathStep]
    public let reason: String

    init(_ steps: [PathStep], _ reason: String) {
        self.steps = steps
        self.reason = reason
    }

    /// The place in the JSON, such as `$.items[0].id`.
    public var path: String { "$" + steps.map(\.notation).joined() }
    public var description: String { "\(path): \(reason)" }

    /// The limits let a debug build run in the 512 KB of stack that most threads get.
    static func checkDepth(_ path: [PathStep], limit: Int = 128) throws {
        if path.count > limit { throw WireError(path, "nested more than \(limit) levels deep") }
    }
}

enum PathStep: Hashable, Sendable {
    case key(ExactString)
    case index(Int)

    init(_ key: String) { self = .key(ExactString(text: key)) }

    var notation: String {
        switch self {
        case .index(let index): return "[\(index)]"
        case .key(let key):
            let isName = key.text.allSatisfy { $0.isLetter || $0.isNumber || $0 == "_" }
            return isName && !key.text.isEmpty ? ".\(key.text)" : "[\(JSONPrinter.quoted(key.text))]"
        }
    }
}

/// What a wire type demands beyond what its Swift type checks.
indirect enum WireRule {
    case exactly(JSONValue)
    /// Exactly this member of an enum.
    case member(JSONValue)
    /// These members of an enum, or a value that is no member.
    case subset(any WireEnum.Type, [JSONValue])
    /// A rule for the items of an array, or the values of an object.
    case each(WireRule)
    case orNull(WireRule)
}

/// The state of one decoding. Only generated code uses it.
public final class _WireReader {
    private struct Choice: Hashable {
        let union: ObjectIdentifier
        let line: Int
        let path: [PathStep]
    }

    private struct Outcome {
        let result: Result<Any, WireError>
        let score: Int

        /// Any success beats any failure, and the failure that got furthest words the error best.
        var rank: (Int, Int) {
            if case .failure(let error) = result { return (error.steps.count, score) }
            return (Int.max, score)
        }
    }

    /// The declared keys and known enum values met so far.
    var score = 0
    private var path: [PathStep] = []
    private var openChoices = 0
    /// Without this memo, nested untagged unions would take time exponential in their depth.
    private var outcomes: [Choice: Outcome] = [:]

    func read<T: WireValue>(_ json: JSONValue, _ rule: WireRule? = nil) throws -> T {
        if let rule { try check(json, rule) }
        return try T._decode(json, self)
    }

    func read<T: WireValue>(_ json: JSONValue, at step: PathStep, _ rule: WireRule? = nil) throws -> T {
        path.append(step)
        defer { path.removeLast() }
        try WireError.checkDepth(path, limit: 64)
        return try read(json, rule)
    }

    /// A case without a payload, once the value has proved to be its literal.
    func read<T>(_ json: JSONValue, exactly literal: JSONValue, as result: T) throws -> T {
        try check(json, .exactly(literal))
        return result
    }

    private func check(_ json: JSONValue, _ rule: WireRule) throws {
        switch (rule, json) {
        case (.exactly(let literal), _):
            guard json == literal, json.isWrittenAsInteger == literal.isWrittenAsInteger else {
                throw notAmong([literal], json)
            }
        case (.member(let literal), _):
            try check(json, .exactly(literal))
            score -= 1  // A literal earns no point, though it is about to be read as an enum.
        case (.subset(let type, let allowed), _):
            if !allowed.contains(json) && type.declares(json) { throw notAmong(allowed, json) }
        case (.each(let inner), .array(let items)):
            for (index, item) in items.enumerated() {
                let _: JSONValue = try read(item, at: .index(index), inner)
            }
        case (.each(let inner), .object(let object)):
            for (key, item) in object { let _: JSONValue = try read(item, at: PathStep(key), inner) }
        case (.each, _), (.orNull, .null):
            break
        case (.orNull(let inner), _):
            try check(json, inner)
        }
    }

    /// The candidate that understands the most of the value. A tie goes to the earlier one.
    func bestFit<T>(_ candidates: [() throws -> T], line: Int = #line) throws -> T {
        let choice = Choice(union: ObjectIdentifier(T.self), line: line, path: path)
        let before = score
        var best = outcomes[choice]
        if best == nil {
            openChoices += 1
            var allLackKeys = true
            for candidate in candidates {
                let outcome = attempt(candidate)
                allLackKeys = allLackKeys && lackedKey(outcome) != nil
                if best.map({ outcome.rank > $0.rank }) ?? true { best = outcome }
            }
            if allLackKeys, let key = best.flatMap(lackedKey) {
                let got = "an object that no member fits, as each lacks a required key, such as \(key)"
                best = Outcome(result: .failure(refusal("expected a member of the union, got \(got)")), score: 0)
            }
            openChoices -= 1
            if openChoices > 0 { outcomes[choice] = best } else { outcomes = [:] }
        }
        score = before + (best?.score ?? 0)
        guard let value = try best?.result.get() as? T else { throw refusal("no variant fits") }
        return value
    }

    private func lackedKey(_ outcome: Outcome) -> String? {
        guard case .failure(let error) = outcome.result, error.reason == WireError.keyIsRequired,
            error.steps.count == path.count + 1, case .key(let key)? = error.steps.last
        else { return nil }
        return JSONPrinter.quoted(key.text)
    }

    /// For an open union with no tag: which members an object resembles, by their places.
    ///
    /// Each has the keys that must all be there, and those of which one may be missing.
    func resembled(_ json: JSONValue, _ outlines: [(keys: [String], most: [String])]) -> [Int] {
        func lacking(_ keys: [String]) -> Int { keys.count - keys.compactMap { json[$0] }.count }
        return outlines.indices.filter { lacking(outlines[$0].keys) == 0 && lacking(outlines[$0].most) <= 1 }
    }

    private func attempt<T>(_ candidate: () throws -> T) -> Outcome {
        score = 0
        do {
            let value = try candidate()
            return Outcome(result: .success(value), score: score)
        } catch {
            return Outcome(result: .failure(error as? WireError ?? refusal("\(error)")), score: score)
        }
    }

    func refusal(_ reason: String, at key: String? = nil) -> WireError {
        WireError(path + (key.map { [PathStep($0)] } ?? []), reason)
    }

    /// Names the value's type alone: the value could be a secret.
    func mismatch(_ expected: String, _ json: JSONValue) -> WireError {
        refusal("expected \(expected), got \(json.typeName)")
    }

    func notAmong(_ choices: [JSONValue], _ json: JSONValue) -> WireError {
        var shown = choices.prefix(8).map(\.excerpt)
        if choices.count > 8 { shown.append("\(choices.count - 8) more") }
        let expected = shown.isEmpty ? "no value" : shown.joined(separator: " or ")
        return refusal("expected \(expected), got \(json.excerpt)")
    }

    func badTag(_ json: JSONValue, _ key: String) -> WireError {
        let found = json[key]?.excerpt ?? "an object without this key"
        return refusal("expected a known tag, got \(found)", at: key)
    }
}

/// Takes an object's declared keys one by one, and leaves the rest.
struct FieldReader {
    private let object: JSONObject
    private let reader: _WireReader
    private var taken: [Bool]
    /// The optional keys that came as null.
    private(set) var nulls = JSONObject()

    init(_ json: JSONValue, _ reader: _WireReader) throws {
        object = try reader.read(json)
        taken = Array(repeating: false, count: object.count)
        self.reader = reader
    }

    private mutating func take(_ key: String) -> JSONValue? {
        guard let position = object.position(of: key) else { return nil }
        taken[position] = true
        if object[position].value != .null { reader.score += 1 }
        return object[position].value
    }

    mutating func fixed(_ key: String, _ literal: JSONValue) throws {
        let _: JSONValue = try required(key, .exactly(literal))
    }

    mutating func required<T: WireValue>(_ key: String, _ rule: WireRule? = nil) throws -> T {
        guard let json = take(key) else { throw reader.refusal(WireError.keyIsRequired, at: key) }
        return try reader.read(json, at: PathStep(key), rule)
    }

    mutating func optional<T: WireValue>(_ key: String, _ rule: WireRule? = nil) throws -> T? {
        guard let json = take(key) else { return nil }
        if case .null = json {
            nulls[key] = .null
            return nil
        }
        return .some(try reader.read(json, at: PathStep(key), rule))
    }

    /// A key that must not be there, not even with null.
    mutating func forbidden(_ key: String) throws -> JSONNever? {
        guard let json = take(key) else { return nil }
        return .some(try reader.read(json, at: PathStep(key)))
    }

    mutating func threeState<T: WireValue>(
        _ key: String, _ rule: WireRule? = nil
    ) throws -> ThreeState<T> {
        guard let json = take(key) else { return .absent }
        if case .null = json { return .null }
        return .value(try reader.read(json, at: PathStep(key), rule))
    }

    private func undeclared(after start: JSONObject) -> JSONObject {
        var rest = start
        rest.utf16Keys = object.utf16Keys
        for (entry, isTaken) in zip(object, taken) where !isTaken { rest[entry.key] = entry.value }
        return rest
    }

    func extrasAndNulls() -> JSONObject { undeclared(after: nulls) }

    func extras<T: WireValue>(_ rule: WireRule? = nil) throws -> [String: T] {
        try reader.read(.object(undeclared(after: JSONObject())), rule.map { .each($0) })
    }
}

/// Builds an object from its fields.
struct FieldWriter {
    private var object = JSONObject()

    mutating func fixed(_ key: String, _ literal: JSONValue) { object[key] = literal }
    mutating func required(_ key: String, _ value: some WireValue) { object[key] = value._json }
    mutating func optional<T: WireValue>(_ key: String, _ value: T?) { object[key] = value?._json }

    mutating func threeState<T: WireValue>(_ key: String, _ state: ThreeState<T>) {
        if case .absent = state { return }
        required(key, state.value)
    }

    /// Adds the keys that no field has written.
    mutating func finish(_ extras: JSONValue...) -> JSONValue {
        for case .object(let entries) in extras {
            for (key, value) in entries where object.position(of: key) == nil { object[key] = value }
            object.utf16Keys.merge(entries.utf16Keys) { kept, _ in kept }
        }
        return .object(object)
    }
}

/// Takes a tuple's items by position.
struct ItemReader {
    private let items: [JSONValue]
    private let reader: _WireReader
    private var position = 0

    init(_ json: JSONValue, _ reader: _WireReader, count: ClosedRange<Int>) throws {
        guard case .array(let items) = json else { throw reader.mismatch("an array", json) }
        guard count.contains(items.count) else {
            let (least, most) = (count.lowerBound, count.upperBound)
            let expected = items.count < least ? "at least \(least)" : "at most \(most)"
            throw reader.refusal("expected \(expected) items, got \(items.count)")
        }
        self.items = items
        self.reader = reader
    }

    mutating func required<T: WireValue>(_ rule: WireRule? = nil) throws -> T {
        position += 1
        return try reader.read(items[position - 1], at: .index(position - 1), rule)
    }

    mutating func optional<T: WireValue>(_ rule: WireRule? = nil) throws -> T? {
        position < items.count ? .some(try required(rule)) : nil
    }

    mutating func rest<T: WireValue>(_ rule: WireRule? = nil) throws -> [T] {
        var rest: [T] = []
        while position < items.count { rest.append(try required(rule)) }
        return rest
    }
}

extension JSONValue {
    /// An absent item that has a present one behind it is written as null, to keep the positions.
    static func tuple(_ items: [JSONValue?], rest: [any WireValue] = []) -> JSONValue {
        var all = items + rest.map { Optional($0._json) }
        while case .some(.none) = all.last { all.removeLast() }
        return .array(all.map { $0 ?? .null })
    }

    func tag(_ key: String) -> JSONValue { self[key] ?? .null }

    var isWrittenAsInteger: Bool {
        guard case .number(let number) = self else { return false }
        return number.isWrittenAsInteger
    }

    var typeName: String {
        switch self {
        case .null: return "null"
        case .bool: return "a boolean"
        case .number: return "a number"
        case .string, .utf16: return "a string"
        case .array: return "an array"
        case .object: return "an object"
        }
    }

    fileprivate var excerpt: String {
        switch self {
        case .bool(let value): return "\(value)"
        case .number(let value): return String(value.description.prefix(60))
        case .string(let value): return JSONPrinter.quoted(String(value.prefix(60)))
        default: return typeName
        }
    }
}

extension JSONObject {
    /// A field of an unknown variant, if it is there and has the type that the known ones give it.
    func field<T: WireValue>(_ key: String) -> T? {
        guard let json = self[key] else { return nil }
        return try? T._decode(json, _WireReader())
    }
}
