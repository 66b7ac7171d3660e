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
            return;
        }
        using var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false));
        while (Console.ReadLine()?.Split('\t', 3) is [var suite, var type, var json])
        {
            try
            {
                output.Write(Suites.All[int.Parse(suite)](int.Parse(type), json) + "\n");
            }
            catch (JsonException error)
            {
                output.Write($"refused\t{error.Message.ReplaceLineEndings(" ")}\n");
            }
        }
    }
}
