#nullable enable

namespace WireTypes.Converters;

using global::System;
using global::System.Collections.Generic;
using global::System.Globalization;
using global::System.IO;
using global::System.Reflection;
using global::System.Runtime.CompilerServices;
using global::System.Text;
using global::System.Text.Encodings.Web;
using global::System.Text.Json;
using global::System.Text.Json.Serialization;

/// <summary>Writes JSON without altering a value. For a log, it can mask secrets instead.</summary>
internal sealed class WireOutput(Utf8JsonWriter json, bool masked = false)
{
    private const int WritersDefaultDepth = 1000;
    private WireSpelling? spelling;

    public Utf8JsonWriter Json { get; } = json;

    /// <summary>The digits that were noted for the value that is being written.</summary>
    public WireSpelling? Spelling
    {
        get => spelling;
        // It nearly always stays null, and storing a reference costs a call to the collector.
        set { if (!ReferenceEquals(spelling, value)) spelling = value; }
    }

    public static string Render(Action<WireOutput> write, bool masked)
    {
        using var stream = new MemoryStream();
        var options = new JsonWriterOptions { Encoder = masked ? JavaScriptEncoder.UnsafeRelaxedJsonEscaping : null };
        using (var json = new Utf8JsonWriter(stream, options))
        {
            write(new WireOutput(json, masked));
        }
        return Encoding.UTF8.GetString(stream.GetBuffer(), 0, (int)stream.Length);
    }

    public static string Describe(WireModel model)
    {
        var type = model.GetType();
        var attribute = type.GetCustomAttribute<JsonConverterAttribute>()!;
        var converter = (IWireConverter)Activator.CreateInstance(attribute.ConverterType!)!;
        try
        {
            return $"{type.Name} {Render(output => converter.EncodeObject(output, model), masked: true)}";
        }
        catch (Exception error) when (error is WireFault or InsufficientExecutionStackException)
        {
            return $"{type.Name} ({error.Message})";
        }
    }

    public void StartObject()
    {
        CheckDepth();
        Json.WriteStartObject();
    }

    public void StartArray()
    {
        CheckDepth();
        Json.WriteStartArray();
    }

    private void CheckDepth()
    {
        RuntimeHelpers.EnsureSufficientExecutionStack();
        if (Json.CurrentDepth >= (Json.Options.MaxDepth > 0 ? Json.Options.MaxDepth : WritersDefaultDepth))
        {
            throw new WireFault("the value is nested too deeply, or contains itself");
        }
    }

    public void Field<T>(string key, T value, WireConverter<T> converter, bool secret = false)
    {
        var outer = Spelling;
        Spelling = outer?.At(key);
        try
        {
            Key(key);
            if (masked && secret) Json.WriteStringValue("***");
            else converter.EncodeChecked(this, value);
        }
        catch (WireFault fault) when (fault.Under(key)) { }
        Spelling = outer;
    }

    /// <summary>A key that no type declares, so only its name can tell that it holds a secret.</summary>
    public void Entry<T>(string key, T value, WireConverter<T> converter) =>
        Field(key, value, converter, secret: masked && WireSecrets.IsSecretName(key));

    public void Item<T>(int index, T value, WireConverter<T> converter)
    {
        var outer = Spelling;
        Spelling = outer?.At(index);
        try
        {
            converter.EncodeChecked(this, value);
        }
        catch (WireFault fault) when (fault.Under(index)) { }
        Spelling = outer;
    }

    public void Key(string key) =>
        Json.WritePropertyName(HasLoneSurrogate(key) ? throw new WireFault("the key is not valid Unicode") : key);

    public void Text(string text)
    {
        // The writer would put U+FFFD in its place.
        if (HasLoneSurrogate(text)) Json.WriteRawValue(Quote(text), skipInputValidation: true);
        else Json.WriteStringValue(text);
    }

    public void Real(double value)
    {
        if (double.IsNaN(value) || double.IsInfinity(value)) throw new WireFault("JSON has no NaN or infinity");
        if (Spelling?.Here is { } noted && noted.Value == value)
        {
            Json.WriteRawValue(noted.Digits);
            return;
        }
        if (value != 0 && WireInput.IsWhole(value))
        {
            // The writer would give 10^15 an exponent.
            Json.WriteNumberValue((long)value);
            return;
        }
#if NETCOREAPP3_0_OR_GREATER
        // Elsewhere the writer gives 17 digits, so that 0.1 would become another number.
        if (Math.Abs(value) < WireInput.LargestExact)
        {
            Json.WriteNumberValue(value);
            return;
        }
#endif
        // 2^53 must not have the look of an exact integer.
        var text = WireNumbers.Shortest(value);
        Json.WriteRawValue(value != 0 && text.IndexOfAny(['.', 'E']) < 0 ? text + ".0" : text);
    }

    public void Raw(JsonElement value)
    {
        switch (value.ValueKind)
        {
            case JsonValueKind.Undefined:
                throw new WireFault("the JsonElement holds no value");
            case JsonValueKind.String:
                Text(WireInput.TextOf(value));
                break;
            case JsonValueKind.Array:
                StartArray();
                var index = 0;
                foreach (var item in value.EnumerateArray()) Item(index++, item, Wire.Any);
                Json.WriteEndArray();
                break;
            case JsonValueKind.Object:
                StartObject();
                foreach (var field in new WireInput(value).Fields()) Entry(field.Key, field.Value.Element, Wire.Any);
                Json.WriteEndObject();
                break;
            default:
                value.WriteTo(Json);
                break;
        }
    }

    private static bool HasLoneSurrogate(string text)
    {
        for (var i = 0; i < text.Length; i++)
        {
            if (char.IsSurrogate(text[i]) && !char.IsSurrogatePair(text, i++)) return true;
        }
        return false;
    }

    public static string Quote(string text)
    {
        var quoted = new StringBuilder("\"");
        foreach (var c in text)
        {
            if (c is < ' ' or > '~' or '"' or '\\' or '<' or '>' or '&' or '\'') quoted.Append($"\\u{(int)c:X4}");
            else quoted.Append(c);
        }
        return quoted.Append('"').ToString();
    }

    public static string Show(object? value) => value switch
    {
        string text => Quote(text),
        bool flag => flag ? "true" : "false",
        _ => Convert.ToString(value, CultureInfo.InvariantCulture) ?? "",
    };
}

/// <summary>Writes an object's declared keys, and then those that it kept.</summary>
internal sealed class ObjectWriter(WireOutput output, List<string>? nullKeys, bool hasExtras)
{
    private readonly HashSet<string>? written = hasExtras ? [] : null;

    public void Tag(string key, object value)
    {
        switch (value)
        {
            case string text: Required(key, text, Wire.String); break;
            case bool flag: Required(key, flag, Wire.Boolean); break;
            case long whole: Required(key, whole, Wire.Int64); break;
            default: Required(key, (double)value, Wire.Double); break;
        }
    }

    public void Required<T>(string key, T value, WireConverter<T> converter, bool secret = false)
    {
        written?.Add(key);
        output.Field(key, value, converter, secret);
    }

    public void Optional<T>(string key, T? value, WireConverter<T> converter, bool secret = false) where T : class
    {
        if (value is null) Absent(key);
        else Required(key, value, converter, secret);
    }

    public void OptionalValue<T>(string key, T? value, WireConverter<T> converter, bool secret = false) where T : struct
    {
        if (value is null) Absent(key);
        else Required(key, value.Value, converter, secret);
    }

    public void ThreeState<T>(string key, Optional<T> value, WireConverter<T> converter, bool secret = false)
    {
        if (value.IsSet) Required(key, value.Value, converter, secret);
    }

    public void Finish<TExtra>(Dictionary<string, TExtra>? extras, WireConverter<TExtra> converter)
    {
        if (extras is null || written is null) return;
        foreach (var extra in extras)
        {
            if (!written.Contains(extra.Key)) output.Entry(extra.Key, extra.Value, converter);
        }
    }

    private void Absent(string key)
    {
        if (nullKeys?.Contains(key) == true) Required(key, null, Wire.Null);
    }
}

/// <summary>Writes an array's items by position.</summary>
internal sealed class TupleWriter(WireOutput output)
{
    private int next;
    private bool ended;

    public TupleWriter Required<T>(T value, WireConverter<T> converter)
    {
        if (ended) throw new WireFault("an item follows one that is absent");
        output.Item(next++, value, converter);
        return this;
    }

    public TupleWriter Optional<T>(Optional<T> value, WireConverter<T> converter)
    {
        ended |= !value.IsSet;
        return value.IsSet ? Required(value.Value, converter) : this;
    }

    public TupleWriter Rest<T>(List<T>? values, WireConverter<T> converter)
    {
        values?.ForEach(value => Required(value, converter));
        return this;
    }
}
