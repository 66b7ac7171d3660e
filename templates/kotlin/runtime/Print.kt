package wiretypes.runtime

import kotlinx.serialization.json.JsonArray
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.JsonPrimitive

private const val MASK = "***"

// Each is compared with a name's words, in lower case and with a space around each.
private val SECRET_PARTS: List<String> = listOf("{secret parts}")
private val PUBLIC_ENDINGS: List<String> = listOf("{public endings}")
private val SECRET_KEYS: List<String> = listOf("{secret keys}")
private val BETWEEN_WORDS = Regex("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])")

/** True for `DB_PASSWORD` and `privateKey`, but not for `maxTokens` or `TOKEN_TTL`. */
private fun isSecretName(name: String): Boolean {
    if (name in SECRET_KEYS) return true
    val words = " ${name.replace(BETWEEN_WORDS, " ").trim().lowercase()} "
    return SECRET_PARTS.any { it in words } && PUBLIC_ENDINGS.none { words.endsWith(it) }
}

/** For a log. No type declares these keys, so only a key's name can tell that it holds a secret. */
internal fun withoutSecrets(value: Any?): Any? = when (value) {
    is JsonElement -> maskedJson(value)
    is Map<*, *> -> value.mapValues { (key, item) -> if (isSecretName("$key")) MASK else withoutSecrets(item) }
    is List<*> -> value.map(::withoutSecrets)
    is Pair<*, *> -> withoutSecrets(value.first) to withoutSecrets(value.second)
    is Triple<*, *, *> -> Triple(withoutSecrets(value.first), withoutSecrets(value.second), withoutSecrets(value.third))
    is Omittable.Present<*> -> Omittable.Present(withoutSecrets(value.value))
    else -> value
}

private fun maskedJson(json: JsonElement): JsonElement = when (json) {
    is JsonArray -> JsonArray(json.map(::maskedJson))
    is JsonObject -> JsonObject(json.mapValues { (key, item) -> if (isSecretName(key)) JsonPrimitive(MASK) else maskedJson(item) })
    is JsonPrimitive -> json
}

/** A decoded map, whose `toString` masks secrets. */
internal class MaskingMap<T> : LinkedHashMap<String, T>() {
    override fun toString(): String = withoutSecrets(this).toString()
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
