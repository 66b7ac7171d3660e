// Times one side on one payload. `benchmarks/mirrors/__init__.py` has the interface.
// The bytes that one call allocates go to standard error.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Text.Json;
using System.Text.Json.Serialization;

Action<string, int> run = (args[0], args[1]) switch
{
    ("ahpgen", "ActionEnvelope") => Measure<AhpTypes.ActionEnvelope>,
    ("ahpgen", "ChatState") => Measure<AhpTypes.ChatState>,
    ("baseline", "ActionEnvelope") => Measure<Envelope>,
    ("baseline", "ChatState") => Measure<Chat>,
    _ => throw new ArgumentException($"{args[0]} has no {args[1]}"),
};
run(File.ReadAllText(args[2]), int.Parse(args[3]));

static void Measure<T>(string text, int count)
{
    var options = new JsonSerializerOptions
    {
        PropertyNamingPolicy = JsonNamingPolicy.CamelCase,
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
        Converters = { new JsonStringEnumConverter<Word>(JsonNamingPolicy.KebabCaseLower) },
    };
    var value = JsonSerializer.Deserialize<T>(text, options);
    Time("decode", count, () => JsonSerializer.Deserialize<T>(text, options));
    Time("encode", count, () => JsonSerializer.Serialize(value, options));
    Console.WriteLine(JsonSerializer.Serialize(value, options));
}

static void Time(string operation, int count, Func<object?> call)
{
    static double Cpu() => Process.GetCurrentProcess().TotalProcessorTime.TotalSeconds;

    // The runtime optimizes a method in the background, once it has been in use for a while.
    for (var start = Cpu(); Cpu() - start < 1.5;) Batch();
    for (var batch = 0; batch < 5; batch++)
    {
        // The CPU clock ticks every 10 ms, so a figure is the mean of enough batches to span many ticks.
        var (cpu, wall, repeats) = (Cpu(), Stopwatch.StartNew(), 0);
        for (; Cpu() - cpu < 0.2; repeats++) Batch();
        Console.WriteLine($"{operation} {wall.Elapsed.TotalSeconds / repeats} {(Cpu() - cpu) / repeats}");
    }
    var before = GC.GetAllocatedBytesForCurrentThread();
    Batch();
    Console.Error.WriteLine($"{operation} allocates {(GC.GetAllocatedBytesForCurrentThread() - before) / count} bytes");

    void Batch()
    {
        for (var i = 0; i < count; i++) call();
    }
}

// What the payloads use and no more. Unknown keys are dropped, and a tag must be the first key.

record Envelope(string Channel, Change Action, long ServerSeq, string? RejectionReason);

[JsonPolymorphic(TypeDiscriminatorPropertyName = "type"), JsonDerivedType(typeof(Delta), "chat/delta")]
abstract record Change;
record Delta(string TurnId, string PartId, string Content) : Change;

enum Word { User, Complete, NotNeeded }
record Origin(Word Kind);
record Chat(string Resource, string Title, uint Status, string ModifiedAt, Origin? Origin, List<Turn> Turns);
record Turn(string Id, string? StartedAt, long? Duration, Message Message, List<Part> ResponseParts, Usage? Usage, Word State);
record Message(string Text, Origin Origin, List<Attachment>? Attachments);
record Usage(long? InputTokens, long? OutputTokens, string? Model);

[JsonPolymorphic(TypeDiscriminatorPropertyName = "type"), JsonDerivedType(typeof(Resource), "resource")]
abstract record Attachment;
record Resource(string Label, string Uri) : Attachment;

[JsonPolymorphic(TypeDiscriminatorPropertyName = "kind"), JsonDerivedType(typeof(Markdown), "markdown")]
[JsonDerivedType(typeof(Reasoning), "reasoning"), JsonDerivedType(typeof(ToolCallPart), "toolCall")]
abstract record Part;
record Markdown(string Id, string Content) : Part;
record Reasoning(string Id, string Content) : Part;
record ToolCallPart(ToolCall ToolCall) : Part;

[JsonPolymorphic(TypeDiscriminatorPropertyName = "status"), JsonDerivedType(typeof(Completed), "completed")]
abstract record ToolCall;
record Completed(
    string ToolCallId, string ToolName, string DisplayName, JsonElement InvocationMessage, string? ToolInput,
    Word Confirmed, bool Success, JsonElement PastTenseMessage, List<Content>? Content) : ToolCall;

[JsonPolymorphic(TypeDiscriminatorPropertyName = "type"), JsonDerivedType(typeof(Terminal), "terminal")]
[JsonDerivedType(typeof(TextContent), "text")]
abstract record Content;
record Terminal(string Resource, string Title) : Content;
record TextContent(string Text) : Content;
