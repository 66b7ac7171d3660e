// Answers the harness's lines. `Suites.All` is written beside it, with a runner for each type.

using System;
using System.IO;
using System.Text;
using System.Text.Json;

internal static class Driver
{
    private static readonly JsonSerializerOptions Options = new() { MaxDepth = 200 };

    /// <summary>A type, through JsonSerializer alone.</summary>
    public static string Run<T>(string json, Func<T, string>? variant = null)
    {
        // JsonSerializer answers null for a class without asking its converter.
        var value = JsonSerializer.Deserialize<T>(json, Options) ?? throw new JsonException("null");
        if (value.ToString() is null) throw new InvalidOperationException("no text for a log");
        return Answer(variant?.Invoke(value), () => JsonSerializer.Serialize(value, Options));
    }

    /// <summary>An alias, which has a converter but no type.</summary>
    public static string RunAlias<T>(string json, Func<string, T> read, Func<T, string> write)
    {
        var value = read(json);
        return Answer(null, () => write(value));
    }

    /// <summary>The answers of several routes, of which each may refuse on its own.</summary>
    private static string Each(params Func<string>[] routes) => string.Join('\x1e', Array.ConvertAll(routes, Attempt));

    /// <summary>A type, through its converter, JsonSerializer, a JsonElement and a type of one's own.</summary>
    public static string EveryRoute<T>(string json, Func<string, T> read, Func<T, string> write) => Each(
        () => RunAlias(json, read, write),
        () => Run<T>(json),
        () => RunAlias(json, read, value => JsonSerializer.SerializeToElement(value).GetRawText()),
        () => RunAlias(
            $"{{\"Held\":{json}}}",
            text => JsonSerializer.Deserialize<Own<T>>(text),
            own => JsonSerializer.Serialize(own)["{\"Held\":".Length..^1]));

    private sealed record Own<T>(T Held);

    private static string Attempt(Func<string> route)
    {
        try
        {
            return route();
        }
        catch (JsonException error)
        {
            return $"refused\t{error.Message.ReplaceLineEndings(" ")}";
        }
    }

    public static string Variant(Enum variant) => variant.ToString() == "Unknown" ? "unknown" : variant.ToString("D");

    // Failing to write what was read is a fault, and must not pass for a refusal.
    private static string Answer(string? variant, Func<string> write)
    {
        try
        {
            return $"ok\t{variant}\t{write()}";
        }
        catch (JsonException error)
        {
            throw new InvalidOperationException("read but not written", error);
        }
    }

    private static void Main(string[] arguments)
    {
        if (arguments is ["example"])
        {
            Example.Run();
            return;
        }
        if (arguments is ["behaviour"])
        {
            Behaviour.Run();
            User.Run();
            Tags.Run();
            return;
        }
        using var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false));
        while (Console.ReadLine()?.Split('\t', 3) is [var suite, var type, var json])
        {
            output.Write(Attempt(() => Suites.All[int.Parse(suite)](int.Parse(type), json)) + "\n");
        }
    }
}
