// What a program does with the types on its first day.
@file:OptIn(ExperimentalSerializationApi::class)

package user

import ahptypes.*
import ahptypes.runtime.DecodeException
import kotlin.reflect.typeOf
import kotlinx.serialization.*
import kotlinx.serialization.json.*
import unions.Bits
import unions.Grid
import unions.Level
import unions.Side
import unions.Sub
import unions.runtime.WireKeySerializer

const val DELTA = """{"channel":"c","action":{"type":"chat/delta","turnId":"t","partId":"p","content":"hi"},"serverSeq":7}"""

fun byHand() = ActionEnvelope(channel = "c", action = ChatDeltaAction(turnId = "t", partId = "p", content = "hi"), serverSeq = 7)

fun same(got: Any?, expected: Any?) = check(got == expected) { "expected $expected, got $got" }

inline fun <reified T> read(text: String): T = Json.decodeFromString(text)

inline fun <reified T> kept(value: T, text: String, json: Json = Json) {
    same(json.encodeToString(value), text)
    same(json.decodeFromString<T>(text), value)
    same(json.decodeFromJsonElement<T>(json.encodeToJsonElement(value)), value)
}

fun refusal(block: () -> Any?) = runCatching(block).exceptionOrNull() as DecodeException

fun decodeAndSwitch() {
    fun describe(action: StateAction) = when (action) {
        is ChatDeltaAction -> action.content
        is StateAction.Unknown -> "new: ${action.type.value}"
        else -> "other"
    }
    same(describe(read<ActionEnvelope>(DELTA).action), "hi")
    same(describe(read("""{"type":"chat/later"}""")), "new: chat/later")
    same(when (byHand().action.type) { ActionType.CHAT_DELTA -> "delta"; else -> "other" }, "delta")
}

fun buildByHand() {
    kept(byHand(), DELTA)
    kept<StringOrMarkdown>(StringOrMarkdown.StringValue("a"), "\"a\"")
    // Ktor and Spring find a serializer by reflection.
    for (found in listOf(serializer(typeOf<StateAction>()), serializer(StateAction::class.java))) {
        same(Json.decodeFromString(found, "${byHand().action.toJson()}"), byHand().action)
    }
}

@Serializable
data class Entry(val takenAt: Long, val env: ActionEnvelope, val last: StateAction? = null)

@Serializable
sealed interface Event {
    @Serializable
    @SerialName("seen")
    data class Seen(val env: ActionEnvelope, val kind: ActionType) : Event
}

fun embed() {
    val entries = """[{"takenAt":1,"env":$DELTA}]"""
    kept(listOf(Entry(1, byHand())), entries)
    kept<Event>(Event.Seen(byHand(), ActionType.CHAT_DELTA), """{"type":"seen","env":$DELTA,"kind":"chat/delta"}""")

    val bad = DELTA.replace("\"t\"", "1")
    val error = refusal { read<List<Entry>>(entries.replace(DELTA, bad)) }
    same(error.message, "$[0].env.action.turnId: expected a string, got a number")
    same(refusal { read<Map<String, List<ActionEnvelope>>>("""{"k":[$DELTA,$bad]}""") }.path, "$['k'][1].action.turnId")
    same(refusal { Json.decodeFromStream<List<ActionEnvelope>>("[$bad]".byteInputStream()) }.path, "$[0].action.turnId")
    // A decoder of a tree keeps no path.
    same(refusal { Json.decodeFromJsonElement<List<ActionEnvelope>>(read("[$bad]")) }.path, "$.action.turnId")
}

fun yourOwnJson() {
    val own = Json {
        namingStrategy = JsonNamingStrategy.SnakeCase
        classDiscriminator = "is"
        classDiscriminatorMode = ClassDiscriminatorMode.ALL_JSON_OBJECTS
        coerceInputValues = true
        explicitNulls = false
        ignoreUnknownKeys = true
        isLenient = true
    }
    val text = DELTA.dropLast(1) + ""","rejectionReason":null,"newKey":1.50}"""
    kept(Entry(1, read(text)), """{"is":"user.Entry","taken_at":1,"env":$text}""", own)
    same(refusal { own.decodeFromString<ActionEnvelope>(DELTA.replace("7", "\"7\"")) }.path, "$.serverSeq")
}

fun compareAndCopy() {
    fun with(keys: String) = read<ActionEnvelope>("{$keys,${DELTA.drop(1)}")
    val next = with("\"a\":1").copy(serverSeq = 8)
    same(next, byHand().copy(serverSeq = 8, extraFields = mapOf("a" to JsonPrimitive(1))))
    same(setOf(with("\"a\":[1],\"b\":2"), with("\"b\":2,\"a\":[1]"), with("\"a\":[2],\"b\":2"), byHand(), read(DELTA)).size, 3)

    val sub = read<Sub>("""{"id":"a","note":null}""")
    check(sub != Sub(id = "a"))
    same(sub.copy(extraFields = sub.extraFields - "note"), Sub(id = "a"))
}

object LevelKey : WireKeySerializer<Level>(Level)

object BitsKey : WireKeySerializer<Bits>(Bits)

@Serializable
data class Counts(val levels: Map<@Serializable(LevelKey::class) Level, Int>, val bits: Map<@Serializable(BitsKey::class) Bits, Int>)

fun keys() {
    same(mapOf(byHand() to 1)[read(DELTA)], 1)
    kept(mapOf(ActionType.CHAT_DELTA to 1, ActionType("later") to 2), """{"chat/delta":1,"later":2}""")
    kept(mapOf(Side.RIGHT to 1), """{"r":1}""")
    same(Json.encodeToString(mapOf(Level.HIGH to Level.LOW)), """{"1":0}""")
    kept(Counts(mapOf(Level.HIGH to 1, Level(5) to 2), mapOf(Bits.TOP to 3)), """{"levels":{"1":1,"5":2},"bits":{"2147483648":3}}""")
}

fun log() {
    same("${byHand().action}", "ChatDeltaAction(turnId=t, meta=null, partId=p, content=hi, extraFields={})")
    same("${SessionStatus(33)}", "SessionStatus(IDLE | IS_READ)")
    same("${SessionStatus.IDLE or SessionStatus(1L shl 20)}", "SessionStatus(IDLE | 0x100000)")
    same("${SessionStatus(0)}", "SessionStatus(0x0)")

    val secret = """"seen":[{"token":"hunter2"}],"token":"hunter2""""
    for (value in listOf(
        AuthenticateParams(resource = "seen", token = "hunter2"),
        read<StateAction>("""{"type":"chat/later",$secret}"""),
        read<ActionEnvelope>("{$secret,${DELTA.drop(1)}").copy(serverSeq = 8),
        read<Grid>("""{"cells":[],"byName":{"seen":[],"token":["hunter2"]}}"""),
    )) {
        check("seen" in "$value" && "hunter2" !in "$value") { "$value" }
    }
    val byName = read<AuthenticateParams>("""{"resource":"r","token":"hunter2","channel":"ahp-root://","GITHUB_TOKEN":"hunter2","_meta":{"env":[{"DB_PASSWORD":"hunter2","X-Api-Key":"hunter2","privateKey":"hunter2","maxTokens":"shown","TOKEN_TTL":"shown too"}]}}""")
    for (shown in listOf("$byName", "${byName.copy(extraFields = byName.extraFields.toMap())}")) {
        check("hunter2" !in shown && "\"shown\"" in shown && "shown too" in shown) { shown }
    }
    check("hunter2" in Json.encodeToString(read<StateAction>("""{"type":"chat/later",$secret}""")))
}

fun tagsAreFilledIn() {
    val made = listOf(
        pets.Cat(name = "n"), pets.Dog(petType = "puppy", name = "n"), pets.Fish(name = "n"),
        pets.Bird(name = "n"), pets.Newt(name = "n"), pets.Hare(name = "n"),
    )
    for ((pet, tag) in made.zip(listOf("cat", "puppy", "fish", "Bird", "newt", "hare"))) {
        kept<pets.Pet>(pet, """{"pet_type":"$tag","name":"n"}""")
    }
    same(read<pets.Fish>("""{"name":"n"}""").petType, null)
}

fun sharedFields() {
    val call: unions.Call = read("""{"id":7,"method":"stop","note":"n","patch":null}""")
    same(call.id + 1, 8L)
    same(listOf(call.method, call.note, call.patch.value, call.patch.isPresent), listOf("stop", "n", null, true))
    val later: unions.OpenCall = read("""{"id":7,"method":"later","note":1,"patch":"p"}""")
    same(listOf(later.id, later.method, later.note, later.patch.value), listOf(7L, "later", null, "p"))
    same(read<unions.OpenCall>("""{"method":"later"}""").patch.isPresent, false)
}

fun rawJsonOnItsOwn() {
    val long = """{"n":100000000000000000000001}"""
    same(Json.encodeToString(read<exact.Sample>("""{"raw":$long}""").raw), long)
    val built = exact.Sample(raw = Json.parseToJsonElement(long))
    same(Json.encodeToString(buildJsonObject { put("params", built.toJson()) }), """{"params":{"raw":$long}}""")
}

fun main() {
    tagsAreFilledIn()
    sharedFields()
    rawJsonOnItsOwn()
    decodeAndSwitch()
    buildByHand()
    embed()
    yourOwnJson()
    compareAndCopy()
    keys()
    log()
}
