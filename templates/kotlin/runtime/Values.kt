package wiretypes.runtime

import kotlinx.serialization.Serializable
import kotlinx.serialization.SerializationException
import kotlinx.serialization.json.JsonElement

/** A value of the protocol. */
interface WireValue {
    /** The value as a JSON tree, with all that was kept when it was decoded. */
    fun toJson(): JsonElement
}

/** JSON that does not fit its type. [path] names the place, as in `$.items[0].id`. */
class DecodeException internal constructor(val path: String, val expected: String, val got: String) :
    SerializationException("$path: expected $expected, got $got")

/** A field in which a missing key and `null` mean different things. */
sealed interface Omittable<out T> {
    /** The value, or `null` if the field is absent or null. */
    val value: T?

    /** Whether the key is there, even if with `null`. */
    val isPresent: Boolean get() = this is Present

    data object Absent : Omittable<Nothing> {
        override val value: Nothing? get() = null
    }

    data class Present<out T>(override val value: T) : Omittable<T>
}

/** A type that has no values. */
class Never private constructor()

/** A number as it was written, so that no digit is lost. `7` and `7.0` are not equal. */
@Serializable(JsonNumber.Companion::class)
class JsonNumber(private val text: String) : Number(), WireValue {
    constructor(value: Number) : this(value.toString())

    init {
        require(isNumber(text)) { "not a JSON number: $text" }
    }

    override fun toDouble(): Double = text.toDouble()
    override fun toFloat(): Float = text.toFloat()
    override fun toLong(): Long = text.toLongOrNull() ?: toDouble().toLong()
    override fun toInt(): Int = toDouble().toInt()
    override fun toShort(): Short = toInt().toShort()
    override fun toByte(): Byte = toInt().toByte()
    override fun toJson(): JsonElement = verbatim(text)
    override fun toString(): String = text
    override fun equals(other: Any?): Boolean = other is JsonNumber && other.text == text
    override fun hashCode(): Int = text.hashCode()

    companion object : WireSerializer<JsonNumber>("JsonNumber") {
        override fun read(json: JsonElement, reading: Reading) = JsonNumber(json.content(JsonKind.NUMBER))
    }
}

/** A method of the protocol. [params] is `null` if it takes none. */
sealed class WireMethod<P>(val name: String, val params: WireSerializer<P>?, val paramsRequired: Boolean) {
    override fun toString(): String = name
}

/** A method that is answered with a result. */
class WireCommand<P, R> internal constructor(
    name: String,
    params: WireSerializer<P>?,
    val result: WireSerializer<R>,
    paramsRequired: Boolean = params != null,
) : WireMethod<P>(name, params, paramsRequired)

/** A method that gets no answer. */
class WireNotification<P> internal constructor(
    name: String,
    params: WireSerializer<P>?,
    paramsRequired: Boolean = params != null,
) : WireMethod<P>(name, params, paramsRequired)

/** What `toString` shows for a secret. */
internal fun masked(secret: Any?): String = if (secret == null || secret == Omittable.Absent) "$secret" else "***"

/** A long list, built in pieces because a JVM method holds at most 64 KB of code. */
internal fun <T> joined(vararg pieces: () -> List<T>): List<T> = pieces.flatMap { it() }
