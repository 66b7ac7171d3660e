package wiretypes.runtime

import kotlinx.serialization.ExperimentalSerializationApi
import kotlinx.serialization.SerializationException
import kotlinx.serialization.json.JsonArray
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonNull
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.JsonPrimitive
import kotlinx.serialization.json.JsonUnquotedLiteral

/** Encodes a value by its own type. */
internal fun jsonOf(value: Any?): JsonElement = when (value) {
    null -> JsonNull
    is String -> JsonPrimitive(value)
    is WireValue -> value.toJson()
    is JsonElement -> withExactNumbers(value)
    is Boolean -> JsonPrimitive(value)
    is Number -> JsonPrimitive(value)
    is List<*> -> JsonArray(value.map(::jsonOf))
    is Map<*, *> -> JsonObject(value.entries.associate { (key, item) -> "$key" to jsonOf(item) })
    is Pair<*, *> -> jsonOf(value.toList())
    is Triple<*, *, *> -> jsonOf(value.toList())
    else -> throw SerializationException("cannot encode a ${value::class.simpleName}")
}

internal class ObjectWriter {
    private val entries = LinkedHashMap<String, JsonElement>()

    fun required(key: String, value: Any?) {
        entries[key] = jsonOf(value)
    }

    fun optional(key: String, value: Any?) {
        if (value != null) required(key, value)
    }

    fun omittable(key: String, value: Omittable<*>) {
        if (value is Omittable.Present) required(key, value.value)
    }

    /** Adds what was kept. A field that has a value wins over a kept key. */
    fun finish(extras: Map<String, Any?>, nulls: Set<String> = emptySet()): JsonObject {
        for ((key, value) in extras) entries.getOrPut(key) { jsonOf(value) }
        for (key in nulls) entries.getOrPut(key) { JsonNull }
        return JsonObject(entries)
    }
}

@OptIn(ExperimentalSerializationApi::class)
internal fun verbatim(text: String): JsonElement = JsonUnquotedLiteral(text)

/** The library's writer rounds a number to a double, unless it is a `Long` or is marked as verbatim. */
internal fun withExactNumbers(json: JsonElement): JsonElement = when {
    !mayBeRounded(json) -> json
    json is JsonArray -> JsonArray(json.map(::withExactNumbers))
    json is JsonObject -> JsonObject(json.mapValues { withExactNumbers(it.value) })
    else -> verbatim(json.content(JsonKind.NUMBER))
}

private fun mayBeRounded(json: JsonElement): Boolean = when (json) {
    is JsonArray -> json.any(::mayBeRounded)
    is JsonObject -> json.values.any(::mayBeRounded)
    is JsonPrimitive -> json.kind == JsonKind.NUMBER && "${json.content.toLongOrNull()}" != json.content && isNumber(json.content)
}

/** The library's writer leaves half of a surrogate pair unescaped, which UTF-8 cannot hold. */
internal fun guarded(json: JsonElement): JsonElement = when (json) {
    is JsonArray -> JsonArray(json.map(::guarded))
    is JsonObject -> if (json.keys.any(::isIllFormed)) escaped(json) else JsonObject(json.mapValues { guarded(it.value) })
    is JsonPrimitive -> if (json.isString && isIllFormed(json.content)) escaped(json) else json
}

private fun isIllFormed(text: String): Boolean = text.any(Char::isSurrogate) && !Charsets.UTF_8.newEncoder().canEncode(text)

private fun escaped(json: JsonElement): JsonElement = verbatim(
    buildString { for (char in "$json") if (char.isSurrogate()) append("\\u").append(char.code.toString(16)) else append(char) },
)
