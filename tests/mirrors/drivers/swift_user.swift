// What a program does with the types on its first day.
import AhpTypes
import Foundation
import struct Unions.Launch
import struct Unions.Ring
import struct Unions.Sub

private let delta = #"{"channel":"c","action":{"type":"chat/delta","turnId":"t","partId":"p","content":"hi"},"serverSeq":7}"#
private let byHand = ActionEnvelope(
    channel: "c", action: .chatDeltaAction(.init(turnId: "t", partId: "p", content: "hi")), serverSeq: 7)

private struct Entry: Codable, Hashable {
    var takenAt: Date
    var env: ActionEnvelope
    var last: StateAction?
}

extension ActionType: @retroactive CodingKeyRepresentable {}

private func expect<T: Equatable>(_ got: T, _ wanted: T, line: UInt = #line) {
    if got != wanted { fatalError("got \(got), wanted \(wanted)", line: line) }
}

/// Generic, as a networking library is, so that it goes through `Decodable`.
private func read<T: Decodable>(_ type: T.Type, _ text: String, _ decoder: JSONDecoder = .init()) throws -> T {
    try decoder.decode(type, from: Data(text.utf8))
}

private func written(_ value: some Encodable, _ encoder: JSONEncoder = .init()) throws -> String {
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    return String(decoding: try encoder.encode(value), as: UTF8.self)
}

private func envelope(with keys: String) throws -> ActionEnvelope {
    try WireJSON.decode(ActionEnvelope.self, from: "{\(keys),\(delta.dropFirst())")
}

func checkUser() throws {
    try decodeAndSwitch()
    try embed()
    try yourOwnCoders()
    try compareAndCopy()
    try keys()
    try log()
}

private func decodeAndSwitch() throws {
    func describe(_ action: StateAction) -> String {
        switch action {
        case .chatDeltaAction(let delta): return delta.content
        case .unknown: return "new: \(action.tag ?? "")"
        default: return "other"
        }
    }
    expect(describe(try read(ActionEnvelope.self, delta).action), "hi")
    expect(describe(try read(StateAction.self, #"{"type":"chat/later"}"#)), "new: chat/later")
    expect(byHand.action.tag, ActionType.chatDelta.rawValue)
    expect(StateAction.unknown([:]).tag, nil)
    expect(try WireJSON.text(of: byHand), delta)
}

private func embed() throws {
    let entries = [Entry(takenAt: Date(timeIntervalSinceReferenceDate: 1), env: byHand)]
    let text = #"[{"takenAt":1,"env":\#(delta),"last":null}]"#
    expect(try read([Entry].self, text), entries)
    expect(try read([Entry].self, written(entries)), entries)
    do {
        _ = try read([Entry].self, text.replacingOccurrences(of: #""t""#, with: "1"))
        fatalError("nothing was refused")
    } catch DecodingError.dataCorrupted(let context) {
        expect(context.debugDescription, "$[0].env.action.turnId: expected a string, got a number")
        expect(context.codingPath.map(\.stringValue), ["0", "env", "action", "turnId"])
    }
}

private func yourOwnCoders() throws {
    let (encoder, decoder) = (JSONEncoder(), JSONDecoder())
    (encoder.keyEncodingStrategy, decoder.keyDecodingStrategy) = (.convertToSnakeCase, .convertFromSnakeCase)
    (encoder.dateEncodingStrategy, decoder.dateDecodingStrategy) = (.iso8601, .iso8601)
    let entry = Entry(takenAt: Date(timeIntervalSince1970: 0), env: try envelope(with: #""new_key":[0,1,2.5,true,null]"#))
    let text = try written(entry, encoder)
    expect([#""taken_at":"1970"#, #""serverSeq":7"#, #""new_key":[0,1,2.5,true,null]"#].filter { !text.contains($0) }, [])
    expect(try read(Entry.self, text, decoder), entry)

    for format in [PropertyListSerialization.PropertyListFormat.binary, .xml] {
        let encoder = PropertyListEncoder()
        encoder.outputFormat = format
        expect(try PropertyListDecoder().decode(Entry.self, from: encoder.encode(entry)), entry)
    }
}

private func compareAndCopy() throws {
    let original = try envelope(with: #""a":1"#)
    var copy = original
    copy.extraFields["a"] = nil
    expect([copy == byHand, original == byHand], [true, false])

    var sub = try read(Sub.self, #"{"id":"a","note":null}"#)
    expect(sub == Sub(id: "a"), false)
    sub.extraFields["note"] = nil
    expect(sub, Sub(id: "a"))
}

private func keys() throws {
    expect([byHand: 1][try read(ActionEnvelope.self, delta)], 1)
    expect(try Set([#""a":[1],"b":2"#, #""b":2.0,"a":[1]"#, #""a":[2],"b":2"#].map(envelope)).count, 2)
    let counts: [ActionType: Int] = [.chatDelta: 1, .init(rawValue: "later"): 2]
    expect(try written(counts), #"{"chat/delta":1,"later":2}"#)
    expect(try read([ActionType: Int].self, written(counts)), counts)
}

private func log() throws {
    expect(
        "\(ChatDeltaAction(turnId: "t", meta: ["n": [1, "a"]], partId: "p", content: "hi"))",
        #"ChatDeltaAction(turnId: "t", meta: Optional({"n":[1,"a"]}), partId: "p", content: "hi", extraFields: {})"#)
    expect("\(try read(Ring.self, #"{"next":{"next":null}}"#))".contains("storage"), false)

    let byName = "\(try read(AuthenticateParams.self, #"{"resource":"r","token":"hunter2","channel":"ahp-root://","GITHUB_TOKEN":"hunter2","_meta":{"env":[{"DB_PASSWORD":"hunter2","X-Api-Key":"hunter2","privateKey":"hunter2","maxTokens":"shown","TOKEN_TTL":"shown too"}]}}"#))"
    precondition(!byName.contains("hunter2") && byName.contains("\"shown\"") && byName.contains("shown too"), byName)
    let server = "\(try read(ToolDefinition.self, #"{"name":"n","inputSchema":{"type":"object","properties":{"apiKey":{"default":"hunter2"},"shown":{}}}}"#))"
    precondition(!server.contains("hunter2") && server.contains("shown"), server)
    let secret = #""seen":[{"token":"hunter2"}],"token":"hunter2""#
    let unknown = try read(StateAction.self, #"{"type":"chat/later",\#(secret)}"#)
    let values: [Any] = [
        AuthenticateParams(resource: "seen", token: "hunter2"),
        ChatDeltaAction(turnId: "seen", meta: ["token": "hunter2"], partId: "p", content: "hi"),
        Entry(takenAt: Date(), env: try envelope(with: secret)),
        try read(Ring.self, #"{"next":{"next":null,\#(secret)}}"#),
        unknown,
        try read(Launch.self, #"{"env":{"a":"seen","token":"hunter2"}}"#),
        try read(Launch.self, #"{"env":[{"a":"seen","token":"hunter2"}]}"#).env as Any,
        try read(Launch.self, #"{"folder":{"a":["seen",{"token":["hunter2",null]}]}}"#),
        try read(Launch.self, #"{"job":["seen",{"token":"hunter2"}]}"#),
    ]
    for value in values {
        var dumped = ""
        dump(value, to: &dumped)
        for shown in ["\(value)", String(reflecting: value), dumped] {
            expect([shown.contains("seen"), shown.contains("hunter2")], [true, false])
        }
    }
    expect(try written(unknown).contains("hunter2"), true)
}
