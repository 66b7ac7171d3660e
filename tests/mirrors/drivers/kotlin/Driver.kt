import kotlinx.serialization.KSerializer
import kotlinx.serialization.SerializationException
import kotlinx.serialization.json.Json

class Subject<T>(private val serializer: KSerializer<T>, private val variant: (T) -> String = { "" }) {
    fun answer(text: String): String {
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

fun main() {
    System.out.bufferedWriter(Charsets.UTF_8).use { out ->
        for (line in System.`in`.bufferedReader().lineSequence()) {
            val (suite, type, text) = line.split('\t', limit = 3)
            out.appendLine(SUITES[suite.toInt()][type.toInt()].answer(text))
        }
    }
}
