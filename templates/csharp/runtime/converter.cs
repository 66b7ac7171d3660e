#nullable enable

namespace WireTypes.Converters;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Json;
using global::System.Text.Json.Serialization;

internal interface IWireConverter
{
    object? DecodeObject(WireInput input);

    void EncodeObject(WireOutput output, object? value);
}

/// <summary>Reads and writes one type of the protocol. Every failure is a JsonException.</summary>
public abstract class WireConverter<T> : JsonConverter<T>, IWireConverter
{
    private const int MaxDepth = 200;

    // The converters that are built on this one, made on first use.
    internal object? list, map, nullable;

    private protected WireConverter() { }

    /// <summary>Reads JSON text. Unlike JsonSerializer, it refuses a null that the type does not allow.</summary>
    public T Deserialize(string json)
    {
        byte[] bytes;
        try
        {
            bytes = new UTF8Encoding(false, throwOnInvalidBytes: true).GetBytes(json);
        }
        catch (EncoderFallbackException error)
        {
            throw new JsonException("The text is not valid Unicode.", error);
        }
        return Deserialize(bytes);
    }

    /// <summary>Reads JSON in UTF-8.</summary>
    public T Deserialize(ReadOnlyMemory<byte> json)
    {
        using var document = JsonDocument.Parse(json, new JsonDocumentOptions { MaxDepth = MaxDepth });
        return Deserialize(document.RootElement);
    }

    /// <summary>Reads parsed JSON. The result outlives the element's document.</summary>
    public T Deserialize(JsonElement json) => Guarded(json, static (self, json) => self.Decode(new WireInput(json)));

    /// <summary>Writes JSON text.</summary>
    public string Serialize(T value) =>
        Guarded(value, static (self, value) => WireOutput.Render(output => self.EncodeChecked(output, value), masked: false));

    /// <inheritdoc/>
    public sealed override T Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        var embedded = reader.CurrentDepth > 0;
        using var document = JsonDocument.ParseValue(ref reader);
        return Guarded(document.RootElement, static (self, json) => self.Decode(new WireInput(json)), embedded);
    }

    /// <inheritdoc/>
    public sealed override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
        Guarded((writer, value), static (self, it) =>
        {
            if (it.value is null) it.writer.WriteNullValue();
            else self.Encode(new WireOutput(it.writer), it.value);
            return true;
        }, embedded: writer.CurrentDepth > 0);

    internal virtual bool EncodesNull => false;

    internal abstract T Decode(WireInput input);

    internal abstract void Encode(WireOutput output, T value);

    internal void EncodeChecked(WireOutput output, T value)
    {
        if (value is null && !EncodesNull) throw new WireFault("a value is required, but it is null");
        Encode(output, value);
    }

    object? IWireConverter.DecodeObject(WireInput input) => Decode(input);

    void IWireConverter.EncodeObject(WireOutput output, object? value) => EncodeChecked(output, (T)value!);

    private protected TResult Guarded<TState, TResult>(TState state, Func<WireConverter<T>, TState, TResult> action, bool embedded = false)
    {
        try
        {
            return action(this, state);
        }
        catch (WireFault fault)
        {
            throw embedded ? new EmbeddedException(fault.ToJsonException()) : fault.ToJsonException();
        }
        catch (InsufficientExecutionStackException)
        {
            throw new JsonException("The value is nested too deeply.");
        }
    }

    // JsonSerializer tells no converter where it is. It does set the Path of an exception that has none.
    private sealed class EmbeddedException(JsonException inner) : JsonException(inner.Message, inner)
    {
        public override string Message => (Path ?? "$") + base.Message.Substring(1);
    }
}

/// <summary>The base of the converters of enums and aliases, which pass their work on.</summary>
public abstract class DelegatingConverter<T> : WireConverter<T>
{
    private readonly WireConverter<T> inner;

    private protected DelegatingConverter(WireConverter<T> inner) => this.inner = inner;

    /// <summary>Reads a dictionary's key, which for an enum is its value on the wire.</summary>
    public sealed override T ReadAsPropertyName(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        if (!IsEnum) return base.ReadAsPropertyName(ref reader, typeToConvert, options);
        var key = reader.GetString()!;
        // An enum of strings is a struct, or is backed by an int.
        var isNumber = typeof(T).IsEnum && Enum.GetUnderlyingType(typeof(T)) != typeof(int);
        return Guarded(isNumber ? key : WireOutput.Quote(key), static (self, json) => self.Decode(new WireInput(Wire.Parse(json))), embedded: true);
    }

    /// <summary>Writes a dictionary's key.</summary>
    public sealed override void WriteAsPropertyName(Utf8JsonWriter writer, T value, JsonSerializerOptions options)
    {
        if (!IsEnum) base.WriteAsPropertyName(writer, value!, options);
        else Guarded((writer, key: new WireInput(Wire.Parse(Serialize(value)))), static (_, it) =>
        {
            new WireOutput(it.writer).Key(it.key.Scalar() as string ?? it.key.Element.GetRawText());
            return true;
        }, embedded: true);
    }

    // The converter of an alias has the type of what the alias stands for, such as string.
    private bool IsEnum => typeof(T).IsValueType && typeof(T).Assembly == GetType().Assembly;

    internal sealed override bool EncodesNull => inner.EncodesNull;

    internal sealed override T Decode(WireInput input) => inner.Decode(input);

    internal sealed override void Encode(WireOutput output, T value) => inner.Encode(output, value);
}

/// <summary>The base of the converters of objects.</summary>
public abstract class ObjectConverter<T, TExtra> : WireConverter<T> where T : WireObject<TExtra>
{
    private protected ObjectConverter() { }

    private protected virtual WireConverter<TExtra> Extras => (WireConverter<TExtra>)(object)Wire.Any;

    private protected abstract T ReadFields(ObjectReader r);

    private protected abstract void WriteFields(ObjectWriter w, T value);

    internal sealed override T Decode(WireInput input)
    {
        input.IsModel = true;
        var reader = new ObjectReader(input);
        var model = ReadFields(reader);
        reader.Finish(model, Extras);
        model.spelling = input.Spelling;
        return model;
    }

    internal sealed override void Encode(WireOutput output, T value)
    {
        output.Spelling = value.spelling;
        output.StartObject();
        var writer = new ObjectWriter(output, value.nullKeys, value.extras?.Count > 0);
        WriteFields(writer, value);
        writer.Finish(value.extras, Extras);
        output.Json.WriteEndObject();
    }
}

/// <summary>The base of the converters of unions. A member goes by its index in the variant enum.</summary>
public abstract class UnionConverter<T, TVariant> : WireConverter<T>
    where T : WireUnion<TVariant>
    where TVariant : struct, Enum
{
    private protected UnionConverter() { }

    private protected abstract T Create(int index, object? value);

    private protected abstract IWireConverter Member(int index);

    internal sealed override void Encode(WireOutput output, T value)
    {
        output.Spelling = value.spelling;
        Member(value.index).EncodeObject(output, value.Value);
    }

    private protected T Pick(WireInput input, int index)
    {
        input.IsModel = true;
        var model = Create(index, Member(index).DecodeObject(input));
        model.spelling = input.Spelling;
        return model;
    }

    private protected static (int, string[]) Candidate(int index, params string[] requiredKeys) => (index, requiredKeys);

    /// <summary>The candidate that understands the most. A tie goes to the earlier one.</summary>
    private protected T BestFit(WireInput input, params (int Index, string[] Keys)[] candidates)
    {
        bool Has(string key) => input.Kind == JsonValueKind.Object && input.Fields().ContainsKey(key);

        var viable = Array.FindAll(candidates, each => each.Keys.All(Has));
        if (viable.Length == 1) return Pick(input, viable[0].Index);
        if (viable.Length == 0)
        {
            // The nearest candidate words the error best.
            var nearest = candidates.OrderByDescending(each => each.Keys.Count(Has)).First();
            if (input.Kind != JsonValueKind.Object || 2 * nearest.Keys.Count(Has) >= nearest.Keys.Length) return Pick(input, nearest.Index);
            throw input.Fault("expected a member of the union, got an object that no member fits, as each lacks required keys");
        }

        if (!(input.Fits ??= []).TryGetValue(this, out var fit))
        {
            input.Fits[this] = fit = TryEach(input, viable.Select(each => each.Index));
        }
        if (fit.Outcome is WireFault fault) throw fault;
        input.Score += fit.Score;
        return (T)fit.Outcome;
    }

    /// <summary>
    /// For an open union with no tag: the one member that an object resembles, or else
    /// <paramref name="unknown"/> for none and null for several. Each comes with the keys that must
    /// all be there, and those of which one may be missing.
    /// </summary>
    private protected T? ByKeys(WireInput input, int unknown, params (int Index, string[] Keys, string[] Most)[] outlines)
    {
        var fields = input.Fields();
        var alike = Array.FindAll(outlines, each => each.Keys.All(fields.ContainsKey) && each.Most.Count(key => !fields.ContainsKey(key)) <= 1);
        return alike.Length > 1 ? null : Pick(input, alike.Length == 0 ? unknown : alike[0].Index);
    }

    /// <summary>The best result, or else the fault that got the furthest.</summary>
    private (object Outcome, int Score) TryEach(WireInput input, IEnumerable<int> indexes)
    {
        var before = input.Score;
        (object? Model, int Score) best = (null, -1);
        WireFault? furthest = null;
        foreach (var index in indexes)
        {
            try
            {
                var model = Pick(input, index);
                if (input.Score - before > best.Score) best = (model, input.Score - before);
            }
            catch (WireFault fault)
            {
                if (furthest is null || fault.Steps.Count > furthest.Steps.Count) furthest = fault;
            }
            input.Score = before;
        }
        return (best.Model ?? furthest!, best.Score);
    }
}

/// <summary>The converter of <see cref="UnknownVariant"/>.</summary>
public sealed class UnknownVariantConverter() : DelegatingConverter<UnknownVariant>(Wire.Unknown);
