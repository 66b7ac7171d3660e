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
    if let fault = codableFault(value, text) { return "refused\tthrough Codable: \(fault)" }
    if variants.isEmpty { return "ok\t\t\(encoded)" }
    let name = Mirror(reflecting: value).children.first?.label ?? "\(value)"
    return "ok\t\(variants[name].map { "\($0)" } ?? name)\t\(encoded)"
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
