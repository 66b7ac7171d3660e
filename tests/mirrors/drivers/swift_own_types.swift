// The package's coders on types of one's own, raw JSON, and what a union's members have in common.
import AhpTypes
import Foundation
import Pets
import enum Unions.Call

private typealias Raw = AhpTypes.JSONValue
private typealias JSON = AhpTypes.WireJSON

private func expect<T: Equatable>(_ got: T, _ wanted: T, line: UInt = #line) {
    if got != wanted { fatalError("got \(got), wanted \(wanted)", line: line) }
}

private func refusal(_ body: () throws -> Any) -> String {
    do { return "accepted \(try body())" } catch { return "\(error)" }
}

private enum Mood: Codable, Equatable { case calm, loud(byDecibels: Int) }

private class Base: Codable { var id = 1 }

private final class Derived: Base {
    var name = "n"

    private enum CodingKeys: CodingKey { case name }

    override init() { super.init() }

    required init(from decoder: any Decoder) throws {
        let container = try decoder.container(keyedBy: CodingKeys.self)
        name = try container.decode(String.self, forKey: .name)
        try super.init(from: container.superDecoder())
    }

    override func encode(to encoder: any Encoder) throws {
        var container = encoder.container(keyedBy: CodingKeys.self)
        try container.encode(name, forKey: .name)
        try super.encode(to: container.superEncoder())
    }
}

private struct Everything: Codable, Equatable {
    var takenAt = Date(timeIntervalSince1970: 86400)
    var pageURL = URL(string: "https://example.com/a")
    var blob = Data([1, 2])
    var price = Decimal(string: "0.10000000000000000001")
    var id = UUID(uuidString: "00000000-0000-0000-0000-00000000000A")
    var sizes: [Int8?] = [1, nil]
    var largest = UInt64.max
    var ratio: Float = 0.1
    var byName = ["someKey": true]
    var byNumber = [7: "x"]
    var moods = [Mood.calm, .loud(byDecibels: 3)]
    var absent: String?
    var raw: Raw = ["innerKey": nil]
}

func checkOwnTypes() throws {
    try agreeWithFoundation()
    try errors()
    try rawJSON()
    try tagsAndSharedFields()
}

/// Each reads what the other writes.
private func agreeWithFoundation() throws {
    let value = Everything()
    expect(try JSONDecoder().decode(Everything.self, from: JSON.encode(value)), value)
    expect(try JSON.decode(Everything.self, from: JSONEncoder().encode(value)), value)
    expect(try JSON.text(of: JSON.decode(Derived.self, from: JSONEncoder().encode(Derived()))), #"{"name":"n","super":{"id":1}}"#)

    let theirs = JSONEncoder()
    theirs.keyEncodingStrategy = .convertToSnakeCase
    let formats: [(AhpTypes.WireDateFormat, JSONEncoder.DateEncodingStrategy)] = [
        (.iso8601, .iso8601), (.secondsSince1970, .secondsSince1970), (.millisecondsSince1970, .millisecondsSince1970),
    ]
    for (dates, strategy) in formats {
        theirs.dateEncodingStrategy = strategy
        let written = try AhpTypes.WireEncoder(dates: dates, keys: .snakeCase).json(of: value)
        expect(written, try JSON.decode(Raw.self, from: theirs.encode(value)))
        expect(try AhpTypes.WireDecoder(dates: dates, keys: .snakeCase).decode(Everything.self, from: written), value)
    }
}

private func errors() throws {
    struct Entry: Codable { var action: StateAction }
    struct Counts: Codable { var byName: [String: Int] }
    let bad = #"[{"action":{"type":"chat/delta","turnId":7}}]"#
    expect(refusal { try JSON.decode([Entry].self, from: bad) }.contains("$[0].action.turnId: expected a string"), true)
    expect(refusal { try JSON.decode(Entry.self, from: "{}") }.hasPrefix("keyNotFound"), true)
    expect(refusal { try JSON.decode(Entry.self, from: "[]") }.hasPrefix("typeMismatch"), true)
    expect(refusal { try JSON.decode(Entry.self, from: "{") }.hasPrefix("dataCorrupted"), true)
    expect(refusal { try JSON.decode([Int].self, from: "[4503599627370497.5]") }.contains("cannot hold"), true)
    expect(refusal { try JSON.decode(Counts.self, from: #"{"byName":{"\u00e9":1,"e\u0301":2}}"#) }.contains("merge"), true)
    expect(refusal { try JSON.encode([Double.nan]) }.hasPrefix("invalidValue"), true)
}

private func rawJSON() throws {
    let raw: Raw = ["a": [1, 2.5, "x", true, nil], "b": nil]
    expect(try JSON.text(of: raw), #"{"a":[1,2.5,"x",true,null],"b":null}"#)
    expect([raw["a"]?[0]?.intValue, raw["a"]?[1]?.intValue, raw["a"]?.arrayValue?.count], [1, nil, 5])
    expect([raw["a"]?[1]?.doubleValue, raw["a"]?[2]?.doubleValue], [2.5, nil])
    expect([raw["a"]?[2]?.stringValue, raw["a"]?[9]?.stringValue], ["x", nil])
    expect([raw["a"]?[3]?.boolValue, raw["b"]?.isNull, raw["c"]?.isNull], [true, true, nil])
    expect(try Raw(encoding: Mood.loud(byDecibels: 3)), ["loud": ["byDecibels": 3]])
    expect(try (["calm": [:]] as Raw).decode(), Mood.calm)
}

private func tagsAndSharedFields() throws {
    let pets: [Pet] = [
        .cat(Cat(name: "n")), .dog(Dog(petType: "puppy", name: "n")), .fish(Fish(name: "n")),
        .bird(Bird(name: "n")), .newt(Newt(name: "n")), .hare(Hare(name: "n")),
    ]
    expect(pets.map(\.tag), ["cat", "puppy", "fish", "Bird", "newt", "hare"])
    expect(Set(pets.map(\.name)), ["n"])
    expect([Pet.unknown(["name": "u"]).name, Pet.unknown(["name": 7]).name], ["u", nil])

    let call = try JSON.decode(Call.self, from: #"{"id":7,"method":"stop","note":"n","patch":"p"}"#)
    expect(call.id, 7)
    expect([call.method, call.note, call.patch], ["stop", "n", "p"])
}
