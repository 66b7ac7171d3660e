// What a user's program does with the models.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using AhpTypes;
using Unions;
using static Behaviour;

internal static class User
{
    private const string Json =
        """{"channel":"c","action":{"type":"chat/delta","turnId":"t","partId":"p","content":"hi"},"serverSeq":1}""";

    private sealed record Entry(string Note, ActionEnvelope Env);

    public static void Run()
    {
        Switch();
        Embed();
        CompareAndCopy();
        Keys();
        Nulls();
        AsRecords();
        Allocation();
    }

    private static T Read<T>(string json) => JsonSerializer.Deserialize<T>(json)!;

    private static ActionEnvelope ByHand() => new()
    {
        Channel = "c",
        Action = new ChatDeltaAction { TurnId = "t", PartId = "p", Content = "hi" },
        ServerSeq = 1,
    };

    private static void Switch()
    {
        static string Describe(StateAction action) => action.Tag.Known switch
        {
            ActionType.KnownValue.ChatDelta => "delta",
            null => $"new: {action.Tag}",
            _ => "other",
        };

        Same("delta", Describe(Read<ActionEnvelope>(Json).Action));
        Same("new: chat/later", Describe(Read<StateAction>("""{"type":"chat/later"}""")));
        Same("\"chat/delta\"", JsonSerializer.Serialize(ActionType.ChatDelta.Known));
        Same(ActionType.KnownValue.ChatDelta, Read<ActionType.KnownValue>("\"chat/delta\""));
        Same(null, default(ActionType).Known);
        Same(Side.Right, Read<Hand>("""{"side":"r"}""").Tag);
        Same("line", Read<Step>("""{"kind":"line"}""").Tag);
        Same(null, Read<Step>("""{"type":"fill"}""").Tag);
    }

    private static void Embed()
    {
        var json = $$"""[{"Note":"n","Env":{{Json}}}]""";
        Same(json, JsonSerializer.Serialize(new[] { new Entry("n", ByHand()) }));
        var error = Failure(() => Read<List<Entry>>(json.Replace("\"c\"", "7")));
        Same("$[0].Env.channel: expected a string, got a number", error.Message);
        Same("$[0].Env", error.Path);
        error = Failure(() => JsonSerializer.Serialize(new Entry("n", ByHand().With(e => e.Channel = null!))));
        Same("$.Env.channel: a value is required, but it is null", error.Message);
    }

    private static void CompareAndCopy()
    {
        var read = Read<ActionEnvelope>(Json);
        Same(false, read.Equals(ByHand()));
        Same(true, read.ValueEquals(ByHand()));
        Same(true, Read<Base>("""{"id":"a","x":{"p":1,"q":"A"}}""").ValueEquals(Read<Base>("""{"x":{"q":"\u0041","p":1},"id":"a"}""")));
        Same(false, Read<Base>("""{"id":"a","x":[1,2]}""").ValueEquals(Read<Base>("""{"id":"a","x":[2,1]}""")));
        Same(false, new Base { Id = null! }.ValueEquals(new Base { Id = null! }));

        read.ExtraFields["x"] = JsonSerializer.SerializeToElement(1);
        var next = read.With(e => e.ServerSeq++);
        Same(1, next.ExtraFields.Count);
        next.ExtraFields.Clear();
        Same((1L, 1, 2L), (read.ServerSeq, read.ExtraFields.Count, next.ServerSeq));
        Same(2, new[] { ByHand(), next, ByHand() }.Distinct(AhpTypes.WireComparer<ActionEnvelope>.Default).Count());

        static AuthenticateParams Secret(string token) =>
            Read<AuthenticateParams>($$"""{"channel":"ahp-root://","resource":"r","token":"{{token}}"}""");
        Same(false, Secret("one").ValueEquals(Secret("two")));
        Same($"{Secret("one")}", $"{Secret("two")}");
    }

    private static void Keys()
    {
        static void Kept<T>(string json, T first) where T : notnull
        {
            Same(first, Read<Dictionary<T, int>>(json).Keys.First());
            Same(json, JsonSerializer.Serialize(Read<Dictionary<T, int>>(json)));
        }

        Kept("""{"chat/delta":1,"later":2,"7":3}""", ActionType.ChatDelta);
        Kept("""{"chat/delta":1}""", ActionType.KnownValue.ChatDelta);
        Kept("""{"r":1}""", Side.Right);
        Kept("""{"1":1}""", Level.High);
        Kept("""{"2147483649":1}""", Bits.A | Bits.Top);
        Same("$.up", Failure(() => Read<Dictionary<Side, int>>("""{"up":1}""")).Path);
        Failure(() => Read<Dictionary<Level, int>>("""{"high":1}"""));
    }

    private static void Nulls()
    {
        var read = Read<Sub>("""{"id":"a","note":null,"kind":null}""");
        Same("note kind", string.Join(" ", read.NullKeys()));
        Same("""{"id":"a","kind":null}""", JsonSerializer.Serialize(read.With(sub => sub.ClearNull("note"))));
        Same((true, false), (read.ClearNull("note"), read.ClearNull("note")));
    }

    private static void AsRecords()
    {
        const string json = """{"cells":[[1]],"byName":null,"token":"hunter2"}""";
        var grid = Read<Records.Grid>(json);
        Same(true, grid == Read<Records.Grid>(json));
        Same(true, new HashSet<Records.Grid> { grid }.Contains(Read<Records.Grid>(json)));
        var other = grid with { Cells = [] };
        Same(true, grid != other);
        Same(json.Replace("[1]", ""), JsonSerializer.Serialize(other));
        other.ExtraFields.Clear();
        Same(json, JsonSerializer.Serialize(grid));
        Same("""Grid {"cells":[[1]],"byName":null,"token":"***"}""", $"{grid}");
        Same(true, Read<Records.Origin>("""{"kind":"new"}""") == Read<Records.Origin>("""{"kind":"new"}"""));
    }

    private static void Allocation()
    {
        var before = GC.GetAllocatedBytesForCurrentThread();
        for (var i = 0; i < 1000; i++) Read<ActionEnvelope>(Json);
        var bytes = (GC.GetAllocatedBytesForCurrentThread() - before) / 1000;
        if (bytes > 1600) throw new Exception($"decoding a delta allocated {bytes} bytes");
    }

    private static JsonException Failure(Func<object?> action)
    {
        try
        {
            action();
        }
        catch (JsonException error)
        {
            return error;
        }
        throw new Exception("nothing was refused");
    }
}
