// What the corpus cannot show. It is compiled as a user's module, so it sees only what is public.
package behaviour

import edges.*
import edges.runtime.*
import kotlinx.serialization.Serializable
import kotlinx.serialization.SerializationException
import kotlinx.serialization.json.*

@Serializable
data class Own(val step: Step, val maybe: Step? = null, val counts: Map<Colour, Int>)

inline fun <reified T> kept(text: String): T = Json.decodeFromString<T>(text).also {
    val back = Json.encodeToString(it).encodeToByteArray().decodeToString()
    check(back == text) { "${text.take(200)} came back as ${back.take(200)}" }
}

inline fun <reified T> refusal(text: String): DecodeException {
    val error = runCatching { Json.decodeFromString<T>(text) }.exceptionOrNull()
    return error as? DecodeException ?: error("${text.take(200)} gave $error")
}

fun same(got: Any?, expected: Any?) = check(got == expected) { "expected $expected, got $got" }

fun values() {
    kept<Login>("""{"token":"\ud800","n":0.1000000000000000000001,"x":[1e400,123456789012345678901234567890,-0,1.0]}""")
    kept<Login>("""{"token":"😀","x":{"\udc00":1.10}}""")
    same(kept<Login>("""{"token":"t","n":null}""").copy(n = JsonNumber(7)).toJson().toString(), """{"token":"t","n":7}""")
    same("${Login(token = "hunter2")}", "Login(token=***, n=null, extraFields={})")
    check(runCatching { JsonNumber(Double.NaN) }.isFailure)
    same(kept<Step>("""{"kind":"fly"}""").kind, "fly")
    same(Json.encodeToString(Step.Unknown(JsonObject(emptyMap()))), "{}")
    same(kept<Colour>("\"teal\"").isKnown, false)
    check(Bits.A in (Bits.A or Bits.B) && Bits.A !in Bits(3) - Bits.A)
    same(Shade.DIM, Shade.DARK)
    // The protocol's `Result` and `Error` do not hide Kotlin's.
    val outcome: Result<ResultModel> = Result.success(ResultModel(ResultType.DONE, ErrorType("f")))
    same(outcome.getOrThrow().error.f, "f")
    same(BIG_TEXT.length, 70000)
    same(BIG_LIST.size, 9000)
}

fun entryPoints() {
    val own = kept<Own>("""{"step":{"kind":"walk","pace":2},"counts":{"red":1,"teal":2}}""")
    same(Json.decodeFromJsonElement<Own>(Json.encodeToJsonElement(own)), own)
    same(Json.decodeFromJsonElement<Colour>(Json.encodeToJsonElement(Colour.RED)), Colour.RED)
    same(Json.decodeFromJsonElement<JsonNumber>(Json.encodeToJsonElement(JsonNumber(2.5))), JsonNumber(2.5))
    val lax = Json { ignoreUnknownKeys = true; explicitNulls = false; prettyPrint = true }
    same(lax.encodeToString(lax.decodeFromString<Login>("""{"token":"t","x":null}""")), "{\n    \"token\": \"t\",\n    \"x\": null\n}")
}

fun errors() {
    same(refusal<Trip>("""{"steps":[{"kind":"walk","pace":"s3cret"}]}""").message, "$.steps[0].pace: expected a number, got a string")
    same(refusal<Trip>("""{"steps":[{}]}""").path, "$.steps[0].kind")
    for (word in listOf("NaN", "01", "1.", "tru", "+1")) same(refusal<Login>("""{"token":"t","a b":$word}""").path, "$[\"a b\"]")
    refusal<Login>("""{"token":"t","x":""" + "[".repeat(100_000) + "]".repeat(100_000) + "}")
    refusal<Tree>("""{"next":""".repeat(100_000) + "{}" + "}".repeat(100_000))
    // Trying both members at each level would never end.
    kept<Tree>("""{"next":""".repeat(255) + "{}" + "}".repeat(255))
    same(refusal<Tree>("""{"next":""".repeat(200) + "1" + "}".repeat(200)).path, "$" + ".next".repeat(200))
    val deep = (1..100_000).fold(Left()) { inner, _ -> Left(next = inner) }
    check(runCatching { Json.encodeToString(deep) }.exceptionOrNull() is SerializationException)
}

fun sizes() {
    same(kept<Widest>((0..<120).joinToString(",", "{", "}") { "\"f$it\":$it" }).f119, 119L)
    kept<WidestOptional>("""{"f239":"a"}""")
    val wide = kept<Wide>("""{"token":"hunter2","f599":"z","f1":null,"new":1}""")
    same(wide.f599, "z")
    check("hunter2" !in "$wide")
    same(kept<LongestClass>("\"v1999\""), LongestClass.V1999)
    same(kept<Longest>("\"v4999\""), Longest.V4999)
    refusal<Longest>("\"v5000\"")
    same(kept<Many>("""{"t":"m319"}""").t, "m319")
}

fun main() {
    values()
    entryPoints()
    errors()
    sizes()
}
