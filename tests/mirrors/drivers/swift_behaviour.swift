// What the corpus cannot say: exact text, hostile input, error paths, secrets and tables.
import AhpTypes
import Foundation
import Unions

private func expect<T: Equatable>(_ got: T, _ wanted: T, line: UInt = #line) {
    if got != wanted { fatalError("got \(got), wanted \(wanted)", line: line) }
}

private func refusal(_ body: () throws -> Any) -> String {
    do { return "accepted \(try body())" } catch { return "\(error)" }
}

private typealias JSON = AhpTypes.WireJSON
private typealias Raw = AhpTypes.JSONValue
private struct Outer: Codable { var raw: Raw }

func checkBehaviour() throws {
    try checkExactText()
    try checkCodable()
    checkBadText()
    try checkModels()

    // Apple's platforms give other threads this much stack.
    let done = DispatchSemaphore(value: 0)
    let thread = Thread {
        try! checkNesting()
        done.signal()
    }
    thread.stackSize = 512 * 1024
    thread.start()
    done.wait()
}

private func checkExactText() throws {
    let padding = (0..<20).map { "\"k\($0)\":0," }.joined()
    for text in [
        "[1.0,-0,1E400,0.10000000000000000000000000000000000000000001,\(String(repeating: "7", count: 90))]",
        "{\"\u{e9}\":1,\"e\u{301}\":2,\"K\":3,\"\u{212a}\":4}",
        "{\(padding)\"\u{e9}\":1,\"e\u{301}\":2}",
        #"["\ud800","\ud800A\udc00",{"a":1,"\udc00":"\ud800\ud800"}]"#,
        "\"\u{feff}\\u0000\\\"\\\\\u{1f600}\"",
    ] {
        let bytes = Data(text.utf8)
        expect(try JSON.encode(JSON.decode(Raw.self, from: bytes)), bytes)
        expect(try JSON.encode(JSONDecoder().decode(Raw.self, from: bytes)), bytes)
    }
    expect(Raw.string("\u{e9}") == Raw.string("e\u{301}"), false)
    expect(try JSON.decode(Raw.self, from: "[100,0]"), try JSON.decode(Raw.self, from: "[1.0e2,-0.0]"))
    expect(try JSON.decode(Int64.self, from: "9007199254740993.0"), 9_007_199_254_740_993)
    for text in ["1.0000000000000000000001", "9223372036854775808", "1e99999999999999999999"] {
        expect(refusal { try JSON.decode(Int64.self, from: text) }, "$: expected a 64-bit integer, got a number")
    }
    expect(
        refusal { try JSON.decode([String: Int64].self, from: "{\"\u{e9}\":1,\"e\u{301}\":2}") },
        "$.e\u{301}: a Dictionary would merge this key with another")
    expect(refusal { try JSON.encode([AhpTypes.JSONNumber(Double.nan)]) }, "$[0]: JSON cannot hold nan")
}

private func checkCodable() throws {
    let text = #"{"raw":[7,0.1,9007199254740993,123456789012345678901234567890,0.12345678901234567890123]}"#
    let outer = try JSONDecoder().decode(Outer.self, from: Data(text.utf8))
    expect(String(decoding: try JSONEncoder().encode(outer), as: UTF8.self), text)

    let huge = "1" + String(repeating: "0", count: 50) + "1"
    let decoding = refusal { try JSONDecoder().decode(Outer.self, from: Data("{\"raw\":\(huge)}".utf8)) }
    expect(decoding.contains("could round"), true)
    let number = try JSON.decode(Raw.self, from: huge)
    expect(refusal { try JSONEncoder().encode(number) }.contains("exactly"), true)
    expect(refusal { try JSONEncoder().encode(["K": 1, "\u{212a}": 2] as Raw) }.contains("merge"), true)
    let bad = refusal { try JSONDecoder().decode([String: Base].self, from: Data(#"{"a":{"id":1}}"#.utf8)) }
    expect(bad.contains("$.a.id: expected a string, got a number"), true)

    let renaming = JSONDecoder()
    renaming.keyDecodingStrategy = .convertFromSnakeCase
    expect(try renaming.decode(Outer.self, from: Data(#"{"raw":{"a_b":1}}"#.utf8)).raw, ["a_b": 1])
}

private func checkBadText() {
    let texts = ["", "[1,]", "{\"a\":1,}", "01", "1.", "-", "+1", "NaN", "tru", "1 2", "\"a", "\"\n\""]
    for text in texts + [#""\x""#, #""\u12""#, #""\ud800\u12""#, "1\0"] {
        expect(refusal { try JSON.decode(Raw.self, from: text) }.contains(" at byte "), true)
    }
    expect(
        refusal { try JSON.decode(Raw.self, from: Data([0x5B, 0x22, 0xFF, 0x22, 0x5D])) },
        "$[0]: expected valid UTF-8 in the text at byte 2")
}

private func checkModels() throws {
    expect(
        refusal { try Unions.WireJSON.decode(Grid.self, from: #"{"cells":[],"byName":{"a b":[1]}}"#) },
        #"$.byName["a b"][0]: expected a string, got a number"#)
    var sub = try Unions.WireJSON.decode(Sub.self, from: #"{"id":"a","note":null,"new":1}"#)
    sub.note = "set"
    expect(try Unions.WireJSON.text(of: sub), #"{"id":"a","note":"set","new":1}"#)
    expect([Kind.text.isKnown, Kind(rawValue: "new").isKnown], [true, false])

    let secret = AuthenticateParams(resource: "visible", token: "hunter2")
    var dumped = ""
    dump([secret], to: &dumped)
    for shown in ["\(secret)", String(reflecting: [secret]), dumped] {
        expect([shown.contains("visible"), shown.contains("hunter2")], [true, false])
    }
    expect(try JSON.text(of: secret).contains("hunter2"), true)

    expect(CommandMap.initialize.name, "initialize")
    expect(AhpTypes.WireErrors.names[AhpErrorCodes.sessionNotFound.rawValue], "SessionNotFound")
    expect(AhpTypes.WireActions.clientDispatchable.contains("chat/turnStarted"), true)
    expect(AhpTypes.WireActions.clientDispatchable.contains("chat/delta"), false)
    expect(AhpTypes.WireActions.introducedIn["chat/delta"] != nil, true)
    let versions = AhpTypes.WireConstants.supportedProtocolVersions
    expect(versions.contains(AhpTypes.WireConstants.protocolVersion), true)
}

private func checkNesting() throws {
    func nested(_ open: String, _ inner: String, _ close: String, _ depth: Int) -> String {
        String(repeating: open, count: depth) + inner + String(repeating: close, count: depth)
    }
    // Every level fits both members, so this ends only if outcomes are remembered.
    let text = nested("{\"next\":", "{}", "}", 64)
    let tree = try Unions.WireJSON.decode(Tree.self, from: text)
    expect(try Unions.WireJSON.text(of: tree), text)
    expect(refusal { try Unions.WireJSON.decode(Tree.self, from: nested("{\"next\":", "1", "}", 64)) }.hasPrefix("$.next"), true)
    expect(refusal { try JSON.decode(Raw.self, from: nested("[", "", "]", 100_000)) }.contains("128 levels"), true)
    let wrapped = Data("{\"raw\":\(nested("[", "", "]", 200))}".utf8)
    expect(refusal { try JSONDecoder().decode(Outer.self, from: wrapped) }.contains("64 levels"), true)
    let tooDeep = nested("{\"next\":", "{}", "}", 65)
    expect(refusal { try Unions.WireJSON.decode(Tree.self, from: tooDeep) }.contains("64 levels"), true)
    let deepest = nested("[", "1", "]", 128)
    expect(try JSON.text(of: JSON.decode(Raw.self, from: deepest)), deepest)
}
