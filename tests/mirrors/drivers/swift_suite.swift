// Compiled beside each suite's mirror, whose own `WireValue` it is generic over.
import Foundation

/// The driver's answer for one value. `variants` numbers a union's cases by name.
func answer<T: WireValue>(_ type: T.Type, _ text: String, _ variants: [String: Int]) -> String {
    let value: T
    let encoded: String
    do {
        value = try WireJSON.decode(type, from: text)
        encoded = try WireJSON.text(of: value)
    } catch {
        return "refused\t\(error)"
    }
    // Foundation refuses half of a surrogate pair.
    if !encoded.contains("\\ud"), let fault = codableFault(value, text) { return "refused\tthrough Codable: \(fault)" }
    if variants.isEmpty { return "ok\t\t\(encoded)" }
    let name = Mirror(reflecting: value).children.first?.label ?? "\(value)"
    return "ok\t\(variants[name].map { "\($0)" } ?? name)\t\(encoded)"
}

private struct Own<T: Codable>: Codable { var held: T }

/// The answers through `WireJSON`, the overload of `JSONDecoder`, and a type of one's own.
func everyRoute<T: WireValue>(_ type: T.Type, _ text: String, _ variants: [String: Int]) -> String {
    func inOwnType() throws -> String {
        let own = try WireJSON.decode(Own<[T]>.self, from: "{\"held\":[\(text)]}")
        let written = try WireJSON.text(of: JSONValue(encoding: own).decode(as: Own<[T]>.self))
        return String(written.dropFirst("{\"held\":[".count).dropLast(2))
    }
    let routes: [() throws -> String] = [
        { try WireJSON.text(of: WireJSON.decode(type, from: text)) },
        { try WireJSON.text(of: WireJSON.decode(type, from: JSONDecoder().decode(JSONValue.self, from: Data(text.utf8)))) },
        inOwnType,
    ]
    let answers = routes.map { route -> String in
        do { return "ok\t\t\(try route())" } catch { return "refused\t\(error)" }
    }
    return answers.joined(separator: "\u{1e}")
}

/// Foundation's coders, reached as a user's own `Codable` type would reach them, must agree.
private func codableFault<T: Codable & Hashable>(_ value: T, _ text: String) -> String? {
    do {
        let decoded = try JSONDecoder().decode(T.self, from: Data(text.utf8))
        let again = try JSONDecoder().decode(T.self, from: JSONEncoder().encode(decoded))
        let agree = decoded == value && again == value && again.hashValue == value.hashValue
        return agree ? nil : "\(again) is not \(value)"
    } catch DecodingError.dataCorrupted(let context)
        where context.debugDescription.contains("could round this number")
    {
        return nil
    } catch {
        return "\(error)"
    }
}
