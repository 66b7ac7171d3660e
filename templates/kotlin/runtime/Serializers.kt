package wiretypes.runtime

import java.util.IdentityHashMap
import kotlinx.serialization.DeserializationStrategy
import kotlinx.serialization.ExperimentalSerializationApi
import kotlinx.serialization.KSerializer
import kotlinx.serialization.MissingFieldException
import kotlinx.serialization.SerializationException
import kotlinx.serialization.descriptors.PrimitiveKind
import kotlinx.serialization.descriptors.PrimitiveSerialDescriptor
import kotlinx.serialization.descriptors.SerialDescriptor
import kotlinx.serialization.encoding.Decoder
import kotlinx.serialization.encoding.Encoder
import kotlinx.serialization.json.JsonDecoder
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonEncoder
import kotlinx.serialization.json.JsonNull
import kotlinx.serialization.json.JsonObject

/** Reads and writes one type by the wire rules, whatever the `Json` instance's own options are. */
abstract class WireSerializer<T> internal constructor(internal val typeName: String) : KSerializer<T> {
    override val descriptor: SerialDescriptor
        get() = SerialDescriptor(serialName, JsonElement.serializer().descriptor)

    internal val serialName: String get() = "wiretypes.$typeName"

    internal abstract fun read(json: JsonElement, reading: Reading): T

    final override fun deserialize(decoder: Decoder): T {
        if (decoder !is JsonDecoder) throw SerializationException("$typeName can only be read from JSON")
        return try {
            readDocument(decoder.decodeJsonElement())
        } catch (error: DecodeException) {
            throw DecodeException(pathOf(decoder) + error.path.drop(1), error.expected, error.got)
        } catch (_: StackOverflowError) {
            // The library's parser recurses through arrays before the depth can be checked.
            throw DecodeException("$", DEPTH_LIMIT, "more")
        }
    }

    final override fun serialize(encoder: Encoder, value: T) {
        if (encoder !is JsonEncoder) throw SerializationException("$typeName can only be written as JSON")
        try {
            val json = jsonOf(value)
            // The library quotes the key of a map only if it is written as a primitive.
            val key = if (this is EnumSerializer<*, *>) scalarOf(json) as? Long else null
            if (key != null) encoder.encodeLong(key) else encoder.encodeJsonElement(guarded(json))
        } catch (_: StackOverflowError) {
            throw SerializationException("$typeName is nested too deeply to be written")
        }
    }

    internal fun readDocument(json: JsonElement): T = try {
        checkDocument(json)
        read(withExactNumbers(json), Reading())
    } catch (mismatch: Mismatch) {
        throw mismatch.located()
    }

    /** A field of an unknown variant, if it is there and has the type that the known ones give it. */
    internal fun readOrNull(json: JsonElement?): T? = json?.let { Reading().attempt(this, it).value }

    internal fun readOrAbsent(json: JsonElement?): Omittable<T?> =
        if (json is JsonNull) Omittable.Present(null) else readOrNull(json)?.let { Omittable.Present(it) } ?: Omittable.Absent
}

/** Where a decoder is, in the caller's own type. The library tells that only to this one exception. */
@OptIn(ExperimentalSerializationApi::class)
private fun pathOf(decoder: Decoder): String = try {
    decoder.decodeSerializableValue(object : DeserializationStrategy<String> {
        override val descriptor: SerialDescriptor = JsonNull.serializer().descriptor

        override fun deserialize(decoder: Decoder): String = throw MissingFieldException("", "")
    })
} catch (located: MissingFieldException) {
    located.message.orEmpty().substringAfter(" at path: ", "$")
}

/** Lets an integer enum or a bitset be the key of a map, where its number is in quotes. */
abstract class WireKeySerializer<T : WireValue>(private val type: WireSerializer<T>) : KSerializer<T> {
    override val descriptor: SerialDescriptor = PrimitiveSerialDescriptor("${type.serialName}.Key", PrimitiveKind.LONG)

    override fun deserialize(decoder: Decoder): T = type.readDocument(jsonOf(decoder.decodeLong()))

    override fun serialize(encoder: Encoder, value: T) = encoder.encodeLong(Read.long.readDocument(value.toJson()))
}

/** The serializer of an object. */
abstract class StructSerializer<T> internal constructor(name: String) : WireSerializer<T>(name) {
    internal abstract fun Fields.build(): T

    override fun read(json: JsonElement, reading: Reading): T = Fields(json.asObject(), reading).build()
}

/** The serializer of an enum. [create] makes its unknown values, and is `null` if they are refused. */
abstract class EnumSerializer<T : WireValue, V : Any> internal constructor(
    name: String,
    private val base: WireSerializer<V>,
    private val create: ((V) -> T)? = null,
) : WireSerializer<T>(name) {
    // Being a primitive lets the enum be the key of a map.
    override val descriptor: SerialDescriptor
        get() = PrimitiveSerialDescriptor(serialName, if (base === Read.string) PrimitiveKind.STRING else PrimitiveKind.LONG)

    private val members: Map<Any?, T> by lazy { known().associateBy { scalarOf(it.toJson()) } }

    internal abstract fun known(): List<T>

    internal fun knows(value: Any?): Boolean = value in members

    override fun read(json: JsonElement, reading: Reading): T {
        val value = base.read(json, reading)
        val member = members[value] ?: return create?.invoke(value) ?: throw notAmong(members.keys, json)
        reading.score++
        return member
    }
}

/** The serializer of a type that is read as another, such as a union. */
abstract class RoutedSerializer<T> internal constructor(name: String) : WireSerializer<T>(name) {
    // Lazy, since types refer to each other in cycles.
    private val target by lazy { route() }

    internal abstract fun route(): WireSerializer<out T>

    override fun read(json: JsonElement, reading: Reading): T = reading.once(target, json)

    internal fun case(tag: Any, to: WireSerializer<out T>): Case<T> = Case(tag, to)

    internal fun byKind(vararg cases: Case<T>): WireSerializer<T> = reader { json, reading ->
        val kind = json.kind
        val case = cases.find { it.tag == kind } ?: throw mismatch(choices(cases.map { "${it.tag}" }), json)
        case.to.read(json, reading)
    }

    internal fun byTag(
        key: String,
        cases: List<Case<T>>,
        absent: WireSerializer<out T>? = null,
        otherwise: WireSerializer<out T>? = null,
        unknown: WireSerializer<out T>? = null,
        unknownTags: Set<JsonKind> = emptySet(),
    ): WireSerializer<T> {
        val known: Map<Any?, WireSerializer<out T>> = cases.associate { it.tag to it.to }
        return reader { json, reading ->
            val tag = json.asObject()[key]
            val chosen = when (tag) {
                null, JsonNull -> absent
                else -> known[scalarOf(tag)] ?: known[wholeOf(tag)] ?: if (tag.kind in unknownTags) unknown else otherwise
            }
            chosen ?: throw (if (tag == null) missingKey() else notAmong(known.keys, tag)).within(key)
            chosen.read(json, reading)
        }
    }

    internal fun bestFit(candidates: List<WireSerializer<out T>>): WireSerializer<T> = reader { json, reading ->
        val outcomes = reading.remembering { candidates.map { reading.attempt(it, json) } }
        // Failing that, the error of the candidate that got furthest. A tie goes to the earlier one.
        val best = outcomes.filter { it.mismatch == null }.maxByOrNull { it.score }
            ?: outcomes.maxWith(compareBy({ it.mismatch?.steps?.size }, { it.score }))
        val lacked = outcomes.map { outcome -> (outcome.mismatch?.steps?.singleOrNull() as? String)?.takeIf { it !in json.asObject() } }
        if (null !in lacked) {
            val lacks = "each lacks a required key, such as ${jsonOf(lacked[outcomes.indexOf(best)])}"
            throw Mismatch("a member of the union", "an object that no member fits, as $lacks")
        }
        reading.accept(best)
    }

    /** Chooses in an open union with no tag, by the members that an object resembles. */
    internal fun byKeys(
        outlines: List<Triple<WireSerializer<out T>, Set<String>, Set<String>>>,
        several: WireSerializer<out T>,
        unknown: WireSerializer<out T>,
    ): WireSerializer<T> = reader { json, reading ->
        val has = json.asObject().keys
        val alike = outlines.filter { (_, keys, most) -> has.containsAll(keys) && (most - has).size <= 1 }
        (if (alike.size > 1) several else alike.firstOrNull()?.first ?: unknown).read(json, reading)
    }

    /** A member, the keys that must all be there, and those of which one may be missing. */
    internal fun like(member: WireSerializer<out T>, keys: Set<String>, most: Set<String>) = Triple(member, keys, most)
}

internal class Case<out T>(val tag: Any, val to: WireSerializer<out T>)

internal class Outcome<out T>(val value: T?, val mismatch: Mismatch?, val score: Int)

/** The state of one decoding. */
internal class Reading {
    /** How much has been understood: one for each declared key and each known enum value. */
    var score = 0

    // Kept while a best fit tries its candidates, or nested ones would take exponential time.
    private var outcomes: IdentityHashMap<JsonElement, HashMap<WireSerializer<*>, Outcome<*>>>? = null

    fun <T> remembering(block: () -> T): T {
        val outer = outcomes
        outcomes = outer ?: IdentityHashMap()
        return block().also { outcomes = outer }
    }

    fun <T> once(serializer: WireSerializer<out T>, json: JsonElement): T {
        val known = outcomes?.getOrPut(json) { HashMap() } ?: return serializer.read(json, this)
        @Suppress("UNCHECKED_CAST")
        return accept(known.getOrPut(serializer) { attempt(serializer, json) } as Outcome<T>)
    }

    fun <T> attempt(serializer: WireSerializer<out T>, json: JsonElement): Outcome<T> {
        val before = score
        return try {
            Outcome(serializer.read(json, this), null, score - before)
        } catch (mismatch: Mismatch) {
            Outcome(null, mismatch, score - before)
        } finally {
            score = before
        }
    }

    fun <T> accept(outcome: Outcome<T>): T {
        outcome.mismatch?.let { throw it }
        score += outcome.score
        @Suppress("UNCHECKED_CAST")
        return outcome.value as T
    }
}

/** Hands out an object's declared keys, and then what is left. */
internal class Fields(private val json: JsonObject, private val reading: Reading) {
    private val taken = ArrayList<String>(json.size)
    private var nullKeys = emptySet<String>()

    fun <T> required(key: String, type: WireSerializer<T>): T {
        val item = json[key] ?: throw missingKey().within(key)
        val value = at(key) { type.read(item, reading) }
        taken += key
        if (item !is JsonNull) reading.score++
        return value
    }

    fun fixed(key: String, value: Any) {
        required(key, Read.exactly(value))
    }

    fun <T> optional(key: String, type: WireSerializer<T>): T? {
        if (json[key] !is JsonNull) return ifPresent(key, type)
        nullKeys += key
        return null
    }

    fun <T> ifPresent(key: String, type: WireSerializer<T>): T? = if (key in json) required(key, type) else null

    fun <T> omittable(key: String, type: WireSerializer<T>): Omittable<T> =
        if (key in json) Omittable.Present(required(key, type)) else Omittable.Absent

    /** The undeclared keys, and the optional ones that came as null. */
    fun extras(): Map<String, JsonElement> = if (taken.size == json.size) emptyMap() else json.filterTo(MaskingMap()) { it.key !in taken }

    fun <T> extras(type: WireSerializer<T>): Map<String, T> = Read.map(type).read(JsonObject(extras() - nullKeys), reading)

    fun nulls(): Set<String> = nullKeys
}
