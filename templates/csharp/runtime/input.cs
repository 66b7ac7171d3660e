#nullable enable

namespace WireTypes.Converters;

// Inside the namespace, these come before any type of the protocol that has the same name.
using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Runtime.CompilerServices;
using global::System.Text;
using global::System.Text.Json;

/// <summary>A value that cannot be read or written. Callers see it as a JsonException.</summary>
internal sealed class WireFault(string problem) : Exception(problem)
{
    /// <summary>The keys and indexes that lead to the value, innermost first.</summary>
    public List<object> Steps { get; } = [];

    /// <summary>Adds a step and returns false, so that an exception filter needs no rethrow.</summary>
    public bool Under(object step)
    {
        Steps.Add(step);
        return false;
    }

    public JsonException ToJsonException()
    {
        var path = "$" + string.Concat(Enumerable.Reverse(Steps).Select(step => step switch
        {
            string key when key.Length > 0 && key.All(c => c == '_' || char.IsLetterOrDigit(c)) => "." + key,
            string key => $"[{WireOutput.Quote(key)}]",
            _ => $"[{step}]",
        }));
        return new JsonException($"{path}: {Message}", path, null, null);
    }
}

/// <summary>One JSON value being read. It knows its place, and keeps what unions made of it.</summary>
internal sealed class WireInput
{
    /// <summary>Up to here, a double holds every integer.</summary>
    public const long LargestExact = 1L << 53;

    private readonly WireInput? parent;
    private readonly string? key;
    private readonly int index;
    private readonly StrongBox<int> score;

    // What was made of the element: its fields, its items or its text.
    private object? content;

    // The fields that were asked for by key, as a linked list. Most objects need no dictionary.
    private WireInput? lastAsked, askedBefore;

    public WireInput(JsonElement element, WireInput? parent = null, string? key = null, int index = 0)
    {
        (Element, Kind, this.parent, this.key, this.index) = (element, element.ValueKind, parent, key, index);
        score = parent?.score ?? new();
    }

    public JsonElement Element { get; }

    public JsonValueKind Kind { get; }

    public bool IsNull => Kind == JsonValueKind.Null;

    /// <summary>The declared keys and known enum values read so far in the whole document.</summary>
    public ref int Score => ref score.Value;

    /// <summary>The last reader of the enclosing object that declared this value's key.</summary>
    public ObjectReader? DeclaredBy { get; set; }

    /// <summary>Each union's best fit. Without it, nested ones would take exponential time.</summary>
    public Dictionary<IWireConverter, (object Outcome, int Score)>? Fits { get; set; }

    public WireInput? Field(string name)
    {
        if (content is Dictionary<string, WireInput> fields) return fields.TryGetValue(name, out var field) ? field : null;
        if (Asked(name) is { } asked) return asked;
        try
        {
            if (!Element.TryGetProperty(name, out var value)) return null;
            return lastAsked = new(value, this, name) { askedBefore = lastAsked };
        }
        catch (Exception error) when (error is InvalidOperationException or ArgumentException)
        {
            // Fields says what is wrong: this is no object, or a key is not valid Unicode.
            return Fields().TryGetValue(name, out var field) ? field : null;
        }
    }

    private WireInput? Asked(string name)
    {
        var field = lastAsked;
        while (field is not null && field.key != name) field = field.askedBefore;
        return field;
    }

    /// <summary>How many keys the object has, with those that are repeated.</summary>
    public int CountKeys()
    {
        Enter(JsonValueKind.Object, "an object");
        var count = 0;
        foreach (var _ in Element.EnumerateObject()) count++;
        return count;
    }

    public Dictionary<string, WireInput> Fields()
    {
        Enter(JsonValueKind.Object, "an object");
        if (content is null)
        {
            var fields = new Dictionary<string, WireInput>();
            try
            {
                foreach (var property in Element.EnumerateObject())
                {
                    var name = property.Name;
                    fields[name] = Asked(name) ?? new(property.Value, this, name);
                }
            }
            catch (InvalidOperationException)
            {
                throw Fault("a key is not valid Unicode");
            }
            content = fields;
        }
        return (Dictionary<string, WireInput>)content;
    }

    public WireInput[] Items()
    {
        Enter(JsonValueKind.Array, "an array");
        if (content is WireInput[] known) return known;
        var (items, i) = (new WireInput[Element.GetArrayLength()], 0);
        foreach (var item in Element.EnumerateArray()) items[i] = new(item, this, null, i++);
        content = items;
        return items;
    }

    private void Enter(JsonValueKind kind, string expected)
    {
        if (Kind != kind) throw Mismatch(expected);
        RuntimeHelpers.EnsureSufficientExecutionStack();
    }

    public string Text()
    {
        if (Kind != JsonValueKind.String) throw Mismatch("a string");
        try
        {
            return (string)(content ??= TextOf(Element));
        }
        catch (InvalidOperationException)
        {
            throw Fault("the string is not valid UTF-8");
        }
    }

    /// <summary>As GetString, which refuses half of a surrogate pair. Streamed text has those.</summary>
    public static string TextOf(JsonElement element)
    {
        try
        {
            return element.GetString()!;
        }
        catch (InvalidOperationException)
        {
            var raw = element.GetRawText();
            var text = new StringBuilder();
            for (var i = 1; i < raw.Length - 1; i++)
            {
                text.Append(raw[i] != '\\' ? raw[i] : raw[++i] switch
                {
                    'b' => '\b',
                    'f' => '\f',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'u' => (char)Convert.ToInt32(raw.Substring((i += 4) - 3, 4), 16),
                    var itself => itself,
                });
            }
            return text.ToString();
        }
    }

    /// <summary>An integer that is written as one, as enum values, literals and flags must be.</summary>
    public long PlainInteger()
    {
        if (Kind != JsonValueKind.Number) throw Mismatch("an integer");
        return Element.TryGetInt64(out var value) ? value : throw Fault("expected a plain 64-bit integer");
    }

    public long Integer()
    {
        if (Kind != JsonValueKind.Number) throw Mismatch("an integer");
        if (Element.TryGetInt64(out var value)) return value;
        return WireNumbers.Whole(Element.GetRawText())
            ?? throw Fault("expected a 64-bit integer, got a fraction or a larger number");
    }

    public double Real()
    {
        if (Kind != JsonValueKind.Number) throw Mismatch("a number");
        if (!Element.TryGetDouble(out var value) || double.IsInfinity(value))
        {
            throw Fault("the number is too large for a double");
        }
        var text = Element.GetRawText();
        if (Math.Abs(value) >= LargestExact && text.IndexOfAny(['.', 'e', 'E']) < 0)
        {
            throw Fault("a double cannot be relied on to hold an integer of 2^53 or more");
        }
        if (WireNumbers.Holds(value, text)) return value;
        if (!WireNumbers.IsNear(value, text) || !IsInModel) throw Fault("a double would round the number");
        NoteSpelling().Here = (value, text);
        return value;
    }

    /// <summary>The digits to note for the doubles in this value, if any.</summary>
    public WireSpelling? Spelling { get; private set; }

    /// <summary>It is read as an object or a union, which can keep a <see cref="Spelling"/>.</summary>
    public bool IsModel { get; set; }

    private bool IsInModel => IsModel || parent?.IsInModel == true;

    private WireSpelling NoteSpelling()
    {
        if (Spelling is not null) return Spelling;
        Spelling = new();
        if (parent is not null) parent.NoteSpelling().Inside[key ?? (object)index] = Spelling;
        return Spelling;
    }

    public static bool IsWhole(double value) => Math.Abs(value) < LargestExact && Math.Floor(value) == value;

    /// <summary>A copy that outlives the document, checked so that it can be written again.</summary>
    public JsonElement Raw()
    {
        Check();
        return Element.Clone();
    }

    private void Check()
    {
        if (Kind == JsonValueKind.String) Text();
        else if (Kind == JsonValueKind.Array) foreach (var item in Items()) item.Check();
        else if (Kind == JsonValueKind.Object) foreach (var field in Fields().Values) field.Check();
    }

    /// <summary>The tag under a key: a string, long, double or bool, null if absent, or else itself.</summary>
    public object? Tag(string key) => Field(key)?.Scalar();

    public object? Scalar() => Kind switch
    {
        JsonValueKind.Null => null,
        JsonValueKind.String => Text(),
        JsonValueKind.True or JsonValueKind.False => Element.GetBoolean(),
        JsonValueKind.Number when Element.TryGetInt64(out var whole) => whole,
        JsonValueKind.Number when Element.TryGetDouble(out var real) && WireNumbers.Holds(real, Element.GetRawText()) =>
            IsWhole(real) ? (object)(long)real : real,
        // It is a number, but it equals no literal.
        JsonValueKind.Number => double.NaN,
        _ => this,
    };

    public WireFault BadTag(string key, string expected) => Field(key)?.NotAmong(expected) ?? Missing(key);

    public WireFault Missing(string key) => new WireInput(default, this, key).Fault("a required key is missing");

    public WireFault NotAmong(string expected) =>
        Kind is JsonValueKind.String or JsonValueKind.Number && Element.GetRawText() is { Length: <= 60 } text
            ? Fault($"expected {expected}, got {text}")
            : Mismatch(expected);

    /// <summary>Names the value's type alone, since the value could be a secret.</summary>
    public WireFault Mismatch(string expected) => Fault($"expected {expected}, got " + Kind switch
    {
        JsonValueKind.Object => "an object",
        JsonValueKind.Array => "an array",
        JsonValueKind.String => "a string",
        JsonValueKind.Number => "a number",
        JsonValueKind.Null => "null",
        JsonValueKind.Undefined => "no value",
        _ => "a boolean",
    });

    public WireFault Fault(string problem)
    {
        var fault = new WireFault(problem);
        for (var at = this; at.parent is not null; at = at.parent) fault.Under(at.key ?? (object)at.index);
        return fault;
    }
}

/// <summary>Reads an object's declared keys, and then keeps what is left.</summary>
internal sealed class ObjectReader(WireInput input)
{
    private int unread = input.CountKeys();
    private List<string>? nullKeys;

    public void Tag(string key, object expected)
    {
        var field = Find(key) ?? throw input.Missing(key);
        if (!expected.Equals(field.Scalar())) throw field.NotAmong(WireOutput.Show(expected));
        if (expected is long) field.PlainInteger();
    }

    public T Required<T>(string key, WireConverter<T> converter) =>
        converter.Decode(Find(key) ?? throw input.Missing(key));

    public T? Optional<T>(string key, WireConverter<T> converter, bool nullIsValue = false) where T : class =>
        FindOptional(key, nullIsValue) is { } field ? converter.Decode(field) : null;

    public T? OptionalValue<T>(string key, WireConverter<T> converter, bool nullIsValue = false) where T : struct =>
        FindOptional(key, nullIsValue) is { } field ? converter.Decode(field) : null;

    public Optional<T> ThreeState<T>(string key, WireConverter<T> converter) =>
        Find(key) is { } field ? new Optional<T>(converter.Decode(field)) : default(Optional<T>);

    public void Finish<TExtra>(WireObject<TExtra> model, WireConverter<TExtra> converter)
    {
        model.nullKeys = nullKeys;
        if (unread == 0) return;
        foreach (var field in input.Fields())
        {
            if (field.Value.DeclaredBy != this) (model.extras ??= new())[field.Key] = converter.Decode(field.Value);
        }
    }

    private WireInput? Find(string key)
    {
        if (unread == 0 || input.Field(key) is not { } field) return null;
        unread--;
        field.DeclaredBy = this;
        if (!field.IsNull) input.Score++;
        return field;
    }

    private WireInput? FindOptional(string key, bool nullIsValue)
    {
        var field = Find(key);
        if (field is null || !field.IsNull || nullIsValue) return field;
        (nullKeys ??= []).Add(key);
        return null;
    }
}

/// <summary>Reads an array's items by position.</summary>
internal sealed class TupleReader(WireInput input)
{
    private readonly WireInput[] items = input.Items();
    private int next;

    public T Required<T>(WireConverter<T> converter) =>
        next < items.Length ? converter.Decode(items[next++]) : throw input.Fault($"expected more than {next} items");

    public Optional<T> Optional<T>(WireConverter<T> converter) =>
        next < items.Length ? new Optional<T>(Required(converter)) : default(Optional<T>);

    public List<T> Rest<T>(WireConverter<T> converter)
    {
        var rest = new List<T>(items.Length - next);
        while (next < items.Length) rest.Add(Required(converter));
        return rest;
    }

    public void Finish()
    {
        if (next < items.Length) throw input.Fault($"expected at most {next} items, got {items.Length}");
    }
}
