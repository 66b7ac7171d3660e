import kotlinx.serialization.KSerializer
import kotlinx.serialization.SerializationException
import kotlinx.serialization.json.*

/** `routes` are further ways to read a text and write it again. */
class Subject<T>(
    private val serializer: KSerializer<T>,
    private val routes: List<(String) -> String> = emptyList(),
    private val variant: (T) -> String = { "" },
) {
    fun answers(text: String): String {
        val others = routes.map { route ->
            try {
                "ok\t\t${route(text)}"
            } catch (error: SerializationException) {
                "refused\t${error.message.orEmpty().replace('\n', ' ')}"
            }
        }
        return (listOf(answer(text)) + others).joinToString("\u001e")
    }

    private fun answer(text: String): String {
        val value = try {
            Json.decodeFromString(serializer, text)
        } catch (error: SerializationException) {
            return "refused\t${error.message.orEmpty().replace('\n', ' ')}"
        }
        val encoded = Json.encodeToString(serializer, value)
        check(Json.decodeFromString(serializer, encoded) == value) { "a second decoding differs: $text" }
        return "ok\t${variant(value)}\t$encoded"
    }
}

/** A model's `toJson()`, and the library's `encodeToJsonElement`, inside a tree of one's own. */
inline fun <reified T : exact.runtime.WireValue> treeRoutes(): List<(String) -> String> = listOf(
    { text -> inOwnTree(Json.decodeFromString<T>(text).toJson()) },
    { text -> inOwnTree(Json.encodeToJsonElement(Json.decodeFromJsonElement<T>(Json.parseToJsonElement(text)))) },
)

fun inOwnTree(json: JsonElement): String {
    val text = held(Json.encodeToString(buildJsonObject { put("held", json) }))
    // A tree has half of a surrogate pair as a plain string, and this text goes out as UTF-8.
    return text.map { if (it.isSurrogate()) "\\u${it.code.toString(16)}" else "$it" }.joinToString("")
}

/** `Own` is a class of one's own with the one property `held`. */
inline fun <reified Own> ownClassRoute(): (String) -> String =
    { text -> held(Json.encodeToString(Json.decodeFromString<Own>("""{"held":$text}"""))) }

fun held(text: String): String = text.removeSurrounding("""{"held":""", "}")

fun main() {
    System.out.bufferedWriter(Charsets.UTF_8).use { out ->
        for (line in System.`in`.bufferedReader().lineSequence()) {
            val (suite, type, text) = line.split('\t', limit = 3)
            out.appendLine(SUITES[suite.toInt()][type.toInt()].answers(text))
        }
    }
}
