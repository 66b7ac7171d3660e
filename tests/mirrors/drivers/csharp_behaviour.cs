// What the corpus cannot see: values built in code, error paths, logs and extreme input.

using System;
using System.Linq;
using System.Text.Json;
using AhpTypes;
using AhpTypes.Converters;
using Unions;
using Unions.Converters;

internal static class Behaviour
{
    public static void Run()
    {
        Writing();
        Errors();
        Logs();
        Extremes();
        Same("initialize", CommandMap.All[CommandMap.Initialize].Name);
        Same(typeof(InitializeResult), CommandMap.All[CommandMap.Initialize].ResultType);
        Same("MethodNotFound", ErrorCodeTable.Names[-32601]);
        Same(false, ActionTable.ClientDispatchable[ActionType.ChatDelta.Value]);
        Same(true, ActionTable.ClientDispatchable[ActionType.ChatTurnStarted.Value]);
        Same(true, ProtocolConstants.SupportedProtocolVersions.Contains(ProtocolConstants.ProtocolVersion));
    }

    private static void Writing()
    {
        Same("""{"next":null}""", JsonSerializer.Serialize(new Ring { Next = null }));
        Same("""{"next":null,"patch":null}""", JsonSerializer.Serialize(new Ring { Next = null, Patch = null }));
        var sub = JsonSerializer.Deserialize<Sub>("""{"id":"a","note":null,"x":1.50,"y":1e400}""")!;
        Same(null, sub.Note);
        Same("""{"id":"a","note":null,"x":1.50,"y":1e400}""", JsonSerializer.Serialize(sub));
        Same("""{"id":"b","x":2}""", JsonSerializer.Serialize(JsonSerializer.Deserialize<Sub>("""{"id":1,"x":1,"\u0069d":"b","x":2}""")));
        sub.Note = "set";
        sub.ExtraFields = new() { ["id"] = JsonSerializer.SerializeToElement(1) };
        Same("""{"id":"a","note":"set"}""", JsonSerializer.Serialize(sub));
        foreach (var json in new[] { "7", "1000000000000000", "2.5", "\"a\\uD83D\"", "null" })
        {
            Same(json, JsonSerializer.Serialize(JsonSerializer.Deserialize<Loose>(json)));
        }
        foreach (var large in new[] { 9007199254740992, 1e16, 1e17, 123456789012345678, 1e21, double.MaxValue })
        {
            Same((object)large, JsonSerializer.Deserialize<Loose>(JsonSerializer.Serialize<Loose>(large))!.Value);
        }
        const string widest = """{"level":9,"bits":4294967295,"whole":9223372036854775807,"raw":{"n":1E+999}}""";
        Same(widest, JsonSerializer.Serialize(JsonSerializer.Deserialize<Numbers>(widest)));
    }

    private static void Errors()
    {
        Refused("$.cells[1][0]", () => JsonSerializer.Deserialize<Grid>("""{"cells":[[],[true]]}"""));
        Refused("$.byName[\"a b\"]", () => JsonSerializer.Deserialize<Grid>("""{"cells":[],"byName":{"a b":1}}"""));
        Refused("$.item.id", () => JsonSerializer.Deserialize<Holder>("""{"item":{}}"""));
        Refused("$.side", () => JsonSerializer.Deserialize<Hand>("""{"side":"up"}"""));
        Refused("$", () => BaseConverter.Instance.Deserialize("null"));
        Refused("$", () => JsonSerializer.Deserialize<Loose>("1e999"));
        Refused("$", () => JsonSerializer.Deserialize<Loose>("9007199254740993"));
        Refused("$.x", () => JsonSerializer.Deserialize<Base>("""{"id":"","x":{"\ud800":1}}"""));
        Refused("$", () => JsonSerializer.Deserialize<Base>("""{"id":"","\ud800":1}"""));
        Refused("$.first.id", () => JsonSerializer.Serialize(new Row { First = new() { Id = null! } }));
        Refused("$.cells[0][0]", () => JsonSerializer.Serialize(new Grid { Cells = [[double.NaN]] }));
        Refused("$", () => JsonSerializer.Serialize((Side)9));
        Refused("$", () => JsonSerializer.Serialize(default(Kind)));
    }

    private static void Logs()
    {
        const string json = """{"channel":"ahp-root://","resource":"r","token":"hunter2","x":{"token":"hunter2"}}""";
        var secret = AuthenticateParamsConverter.Instance.Deserialize(json);
        Same(false, secret.ToString().Contains("hunter2"));
        Same(true, secret.ToString().Contains("\"resource\":\"r\""));
        Same(json, JsonSerializer.Serialize(secret));
        var byName = AuthenticateParamsConverter.Instance.Deserialize("""{"resource":"r","token":"hunter2","channel":"ahp-root://","GITHUB_TOKEN":"hunter2","_meta":{"env":[{"DB_PASSWORD":"hunter2","X-Api-Key":"hunter2","privateKey":"hunter2","maxTokens":"shown","TOKEN_TTL":"shown too"}]}}""").ToString();
        Same(false, byName.Contains("hunter2"));
        Same(true, byName.Contains("\"shown\"") && byName.Contains("shown too"));
    }

    private static void Extremes()
    {
        static string Nested(int depth) =>
            string.Concat(Enumerable.Repeat("{\"next\":", depth)) + "{}" + new string('}', depth);

        // Two candidates fit at each level, so this ends only if each is tried once.
        Same(Nested(150), TreeConverter.Instance.Serialize(TreeConverter.Instance.Deserialize(Nested(150))));
        Refused(null, () => TreeConverter.Instance.Deserialize(Nested(150).Replace("{}", "1")));
        Refused(null, () => TreeConverter.Instance.Deserialize(Nested(300)));
        var unlimited = new JsonSerializerOptions { MaxDepth = int.MaxValue };
        Refused(null, () => JsonSerializer.Deserialize<Tree>(Nested(20_000), unlimited));
        var ring = new Ring { Next = null };
        ring.Next = ring;
        Refused(null, () => JsonSerializer.Serialize(ring));
        Refused(null, () => JsonSerializer.Serialize(ring, unlimited));
        Same(true, ring.ToString().Contains("contains itself"));
    }

    public static void Same<T>(T expected, T actual)
    {
        if (!Equals(expected, actual)) throw new Exception($"expected {expected}, got {actual}");
    }

    private static void Refused(string? path, Func<object?> action)
    {
        try
        {
            action();
        }
        catch (JsonException error)
        {
            if (path is not null) Same(path, error.Path);
            return;
        }
        throw new Exception($"nothing was refused at {path}");
    }
}
