package wiretypes.runtime

import kotlinx.serialization.json.JsonArray
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonNull
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.JsonPrimitive

/** The serializers of scalars and containers. */
internal object Read {
    val any: WireSerializer<JsonElement> = reader { json, _ -> json }
    val anyObject: WireSerializer<JsonObject> = reader { json, _ -> json.asObject() }
    val never: WireSerializer<Never> = reader { json, _ -> throw mismatch("no value", json) }
    val onlyNull: WireSerializer<JsonNull> = reader { json, _ -> json as? JsonNull ?: throw mismatch("null", json) }
    val boolean: WireSerializer<Boolean> = reader { json, _ -> json.content(JsonKind.BOOLEAN) == "true" }
    val string: WireSerializer<String> = reader { json, _ -> json.content(JsonKind.STRING) }
    val long: WireSerializer<Long> = reader { json, _ ->
        json.content(JsonKind.NUMBER).toLongOrNull() ?: throw Mismatch("a 64-bit integer", "another number")
    }
    val flags: WireSerializer<Long> = reader { json, reading ->
        reading.score++
        long.read(json, reading).also { if (it < 0) throw Mismatch("an integer of flags", "a negative number") }
    }

    fun <T : Any> exactly(value: T): WireSerializer<T> {
        val expected = if (value is WireValue) scalarOf(value.toJson()) else value
        return reader { json, _ -> if (scalarOf(json) == expected) value else throw notAmong(listOf(expected), json) }
    }

    /** Some members of an enum. Values that the enum does not know are its own to judge. */
    fun <T : WireValue> someOf(enum: EnumSerializer<T, *>, allowed: List<Any>): WireSerializer<T> = reader { json, reading ->
        val value = scalarOf(json)
        if (enum.knows(value) && value !in allowed) throw notAmong(allowed, json)
        enum.read(json, reading)
    }

    fun <T> nullable(inner: WireSerializer<T>): WireSerializer<T?> = reader { json, reading ->
        if (json is JsonNull) null else inner.read(json, reading)
    }

    fun <T> list(item: WireSerializer<T>, min: Int = 0, max: Int = Int.MAX_VALUE): WireSerializer<List<T>> =
        reader { json, reading -> json.asArray(min, max).mapIndexed { index, each -> at(index) { item.read(each, reading) } } }

    fun <T> map(item: WireSerializer<T>): WireSerializer<Map<String, T>> = reader { json, reading ->
        json.asObject().mapValuesTo(MaskingMap()) { (key, each) -> at(key) { item.read(each, reading) } }
    }

    fun tuple(items: List<WireSerializer<*>>, min: Int, rest: WireSerializer<*>? = null): WireSerializer<List<Any?>> =
        reader { json, reading ->
            json.asArray(min, if (rest == null) items.size else Int.MAX_VALUE).mapIndexed { index, each ->
                at(index) { (items.getOrNull(index) ?: rest ?: never).read(each, reading) }
            }
        }

    @Suppress("UNCHECKED_CAST")
    fun <A, B> pair(first: WireSerializer<A>, second: WireSerializer<B>): WireSerializer<Pair<A, B>> =
        tuple(listOf(first, second), 2).into { Pair(it[0] as A, it[1] as B) }

    @Suppress("UNCHECKED_CAST")
    fun <A, B, C> triple(first: WireSerializer<A>, second: WireSerializer<B>, third: WireSerializer<C>): WireSerializer<Triple<A, B, C>> =
        tuple(listOf(first, second, third), 3).into { Triple(it[0] as A, it[1] as B, it[2] as C) }
}

internal fun <T> reader(block: (JsonElement, Reading) -> T): WireSerializer<T> = object : WireSerializer<T>("Value") {
    override fun read(json: JsonElement, reading: Reading): T = block(json, reading)
}

internal fun <T, R> WireSerializer<T>.into(convert: (T) -> R): WireSerializer<R> =
    reader { json, reading -> convert(read(json, reading)) }

internal enum class JsonKind(private val phrase: String) {
    NULL("null"), BOOLEAN("a boolean"), NUMBER("a number"), STRING("a string"), ARRAY("an array"), OBJECT("an object");

    override fun toString(): String = phrase
}

internal val JsonElement.kind: JsonKind
    get() = when (this) {
        is JsonNull -> JsonKind.NULL
        is JsonObject -> JsonKind.OBJECT
        is JsonArray -> JsonKind.ARRAY
        is JsonPrimitive -> when {
            isString -> JsonKind.STRING
            content == "true" || content == "false" -> JsonKind.BOOLEAN
            else -> JsonKind.NUMBER
        }
    }

internal fun JsonElement.content(expected: JsonKind): String =
    if (this is JsonPrimitive && kind == expected) content else throw mismatch("$expected", this)

internal fun JsonElement.asObject(): JsonObject = this as? JsonObject ?: throw mismatch("an object", this)

private fun JsonElement.asArray(min: Int, max: Int): JsonArray = when {
    this !is JsonArray -> throw mismatch("an array", this)
    size < min -> throw Mismatch("at least $min items", "$size")
    size > max -> throw Mismatch("at most $max items", "$size")
    else -> this
}

/** A scalar in the form that generated code gives its literals. `1`, `1.0` and `"1"` all differ. */
internal fun scalarOf(json: JsonElement): Any? = when (val kind = json.kind) {
    JsonKind.STRING -> json.content(kind)
    JsonKind.BOOLEAN -> json.content(kind) == "true"
    JsonKind.NUMBER -> json.content(kind).let { text ->
        text.toLongOrNull() ?: exactDouble(text) ?: JsonNumber(text)
    }
    else -> null
}

/** The double that is written back as the same number, for one with a fraction or an exponent. */
private fun exactDouble(text: String): Double? {
    val value = text.toDouble()
    if (text.none { it in ".eE" } || !value.isFinite()) return null
    return value.takeIf { text.toBigDecimalOrNull()?.compareTo(value.toBigDecimal()) == 0 }
}

/** The integer that a tag such as `1.0` stands for. It is a known tag written wrongly, not an unknown one. */
internal fun wholeOf(json: JsonElement): Long? = (scalarOf(json) as? Double)?.takeIf { it % 1 == 0.0 }?.toLong()

private const val MAX_DEPTH = 256
internal const val DEPTH_LIMIT = "at most $MAX_DEPTH levels of nesting"
private val NUMBER = Regex("-?(?:0|[1-9][0-9]*+)(?:\\.[0-9]++)?(?:[eE][+-]?[0-9]++)?")

internal fun isNumber(text: String): Boolean = NUMBER.matches(text)

/** Limits the depth, and refuses the bare words, such as `NaN`, that the library's parser lets through. */
internal fun checkDocument(json: JsonElement, depth: Int = 0) {
    when {
        json is JsonPrimitive ->
            if (json.kind == JsonKind.NUMBER && !isNumber(json.content)) throw Mismatch("a JSON value", "a bare word")
        depth == MAX_DEPTH -> throw Mismatch(DEPTH_LIMIT, "more")
        json is JsonObject -> for ((key, item) in json) at(key) { checkDocument(item, depth + 1) }
        json is JsonArray -> json.forEachIndexed { index, item -> at(index) { checkDocument(item, depth + 1) } }
    }
}

/** A failure on its way up, which gathers its path. It has no stack trace, since unions throw many. */
internal class Mismatch(private val expected: String, private val got: String, val steps: List<Any> = emptyList()) :
    RuntimeException(null, null, false, false) {
    fun within(step: Any): Mismatch = Mismatch(expected, got, listOf(step) + steps)

    fun located(): DecodeException = DecodeException(steps.joinToString("", "$", transform = ::spell), expected, got)

    private fun spell(step: Any): String =
        if (step is String && step.isNotEmpty() && step.all { it.isLetterOrDigit() || it == '_' }) ".$step" else "[${jsonOf(step)}]"
}

internal inline fun <T> at(step: Any, block: () -> T): T = try {
    block()
} catch (mismatch: Mismatch) {
    throw mismatch.within(step)
}

/** Names the value's type alone: the value could be a secret. */
internal fun mismatch(expected: String, json: JsonElement): Mismatch = Mismatch(expected, "${json.kind}")

internal fun missingKey(): Mismatch = Mismatch("a required key", "an object without it")

internal fun notAmong(allowed: Collection<Any?>, json: JsonElement): Mismatch {
    val shown = allowed.take(8).map { "${jsonOf(it)}" }
    val more = listOfNotNull("${allowed.size - shown.size} more".takeIf { allowed.size > shown.size })
    return Mismatch(choices(shown + more), if (json is JsonPrimitive) "$json".take(60) else "${json.kind}")
}

internal fun choices(phrases: List<String>): String = phrases.joinToString(" or ").ifEmpty { "no value" }
