package wiretypes.runtime

import kotlinx.serialization.json.JsonArray
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.JsonPrimitive

private val SENSITIVE_KEYS: Set<String> = setOf()

/** For a log. No type declares these keys, so only a key's name can tell that it holds a secret. */
internal fun withoutSecrets(json: JsonElement): JsonElement = when (json) {
    is JsonArray -> JsonArray(json.map(::withoutSecrets))
    is JsonObject -> JsonObject(json.mapValues { (key, item) -> if (key in SENSITIVE_KEYS) JsonPrimitive("***") else withoutSecrets(item) })
    is JsonPrimitive -> json
}

/** A decoded map, whose `toString` masks secrets. */
internal class MaskingMap<T> : LinkedHashMap<String, T>() {
    override fun toString(): String = mapValues { (key, item) ->
        if (key in SENSITIVE_KEYS) "***" else if (item is JsonElement) withoutSecrets(item) else item
    }.toString()
}

/** The flags that are set, by name, and then the bits that have none. */
internal fun flagNames(bits: Long, vararg flags: Pair<String, Long>): String {
    val names = mutableListOf<String>()
    var rest = bits
    for ((name, flag) in flags) {
        if (bits and flag != flag || (rest and flag == 0L && bits != 0L)) continue
        names += name
        rest = rest and flag.inv()
    }
    if (rest != 0L || names.isEmpty()) names += "0x${rest.toString(16)}"
    return names.joinToString(" | ")
}
