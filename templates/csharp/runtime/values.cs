#nullable enable

namespace WireTypes.Converters;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>The converters of scalars, enums and containers.</summary>
internal static class Wire
{
    public static readonly WireConverter<string> String = Of(i => i.Text(), (o, v) => o.Text(v));
    public static readonly WireConverter<long> Int64 = Of(i => i.Integer(), (o, v) => o.Json.WriteNumberValue(v));
    public static readonly WireConverter<long> PlainInt64 = Of(i => i.PlainInteger(), Int64.Encode);
    public static readonly WireConverter<double> Double = Of(i => i.Real(), (o, v) => o.Real(v));
    public static readonly WireConverter<JsonElement> Any = Of(i => i.Raw(), (o, v) => o.Raw(v));

    public static readonly WireConverter<bool> Boolean = Of(
        i => i.Kind is JsonValueKind.True or JsonValueKind.False ? i.Element.GetBoolean() : throw i.Mismatch("a boolean"),
        (o, v) => o.Json.WriteBooleanValue(v));

    public static readonly WireConverter<JsonElement> Object = Of(
        i => i.Kind == JsonValueKind.Object ? i.Raw() : throw i.Mismatch("an object"),
        (o, v) => o.Raw(v.ValueKind == JsonValueKind.Object ? v : throw new WireFault("expected an object")));

    public static readonly WireConverter<object> Never = Of<object>(
        i => throw i.Mismatch("no value"),
        (_, _) => throw new WireFault("no value is valid here"));

    public static readonly WireConverter<object?> Null = Of<object>(
        i => throw i.Mismatch("null"),
        (_, _) => throw new WireFault("only null is valid here")).OrNull();

    public static readonly WireConverter<UnknownVariant> Unknown = Of(
        i => new UnknownVariant(Object.Decode(i)),
        (o, v) => Object.Encode(o, v.Raw));

    public static WireConverter<T> Of<T>(Func<WireInput, T> decode, Action<WireOutput, T> encode, bool encodesNull = false) =>
        new Lambdas<T>(decode, encode, encodesNull);

    public static WireConverter<T?> OrNull<T>(this WireConverter<T> inner) where T : class =>
        (WireConverter<T?>)(inner.nullable ??= Nullable<T?>(inner.Decode, (o, v) => inner.Encode(o, v!)));

    public static WireConverter<T?> OrNullValue<T>(this WireConverter<T> inner) where T : struct =>
        (WireConverter<T?>)(inner.nullable ??= Nullable<T?>(i => inner.Decode(i), (o, v) => inner.Encode(o, v!.Value)));

    private static WireConverter<T> Nullable<T>(Func<WireInput, T> decode, Action<WireOutput, T> encode) => Of(
        i => i.IsNull ? default! : decode(i),
        (o, v) =>
        {
            if (v is null) o.Json.WriteNullValue();
            else encode(o, v);
        },
        encodesNull: true);

    public static WireConverter<List<T>> List<T>(this WireConverter<T> item) => (WireConverter<List<T>>)(item.list ??= Of(
        i => new TupleReader(i).Rest(item),
        (o, v) =>
        {
            o.StartArray();
            for (var index = 0; index < v.Count; index++) o.Item(index, v[index], item);
            o.Json.WriteEndArray();
        }));

    public static WireConverter<Dictionary<string, T>> Map<T>(this WireConverter<T> item) =>
        (WireConverter<Dictionary<string, T>>)(item.map ??= Of(
            i => i.Fields().ToDictionary(field => field.Key, field => item.Decode(field.Value)),
            (o, v) =>
            {
                o.StartObject();
                foreach (var entry in v) o.Entry(entry.Key, entry.Value, item);
                o.Json.WriteEndObject();
            }));

    public static WireConverter<T> Tuple<T>(Func<TupleReader, T> read, Func<TupleWriter, T, TupleWriter> write) => Of(
        i =>
        {
            var reader = new TupleReader(i);
            var tuple = read(reader);
            reader.Finish();
            return tuple;
        },
        (o, v) =>
        {
            o.StartArray();
            write(new TupleWriter(o), v);
            o.Json.WriteEndArray();
        });

    public static WireConverter<T> Only<T>(this WireConverter<T> inner, params T[] allowed) =>
        inner.Where(allowed.Contains, () => Choices(allowed));

    /// <summary>A literal, which adds nothing to a best fit's score even when an enum declares it.</summary>
    public static WireConverter<T> Exactly<T>(this WireConverter<T> inner, T value)
    {
        var only = inner.Only(value);
        return Of(
            i =>
            {
                var score = i.Score;
                only.Decode(i);
                i.Score = score;
                return value;
            },
            only.Encode);
    }

    public static WireConverter<T> Except<T>(this WireConverter<T> inner, params T[] refused) =>
        inner.Where(value => !refused.Contains(value), () => "a value other than " + Choices(refused));

    private static WireConverter<T> Where<T>(this WireConverter<T> inner, Func<T, bool> allows, Func<string> expected) => Of(
        i => inner.Decode(i) is var value && allows(value) ? value : throw i.NotAmong(expected()),
        (o, v) => inner.Encode(o, allows(v) ? v : throw new WireFault($"expected {expected()}")));

    private static string Choices<T>(T[] values) => values.Length == 0
        ? "no value"
        : string.Join(" or ", values.Take(8).Select(value => WireOutput.Show(value)))
            + (values.Length > 8 ? $" or {values.Length - 8} more" : "");

    /// <summary>An enum whose members are numbered as the values are listed.</summary>
    public static WireConverter<T> ClosedEnum<T>(Func<int, T> wrap, Func<T, int> unwrap, params string[] values) =>
        Enumeration(
            String.Only(values),
            value => wrap(Array.IndexOf(values, value)),
            member => values.ElementAtOrDefault(unwrap(member)) ?? throw new WireFault($"{member} is not a member"),
            _ => true);

    public static WireConverter<T> Flags<T>(Func<long, T> wrap, Func<T, long> unwrap, long largest) => Enumeration(
        PlainInt64.Where(bits => bits >= 0 && bits <= largest, () => $"flags from 0 to {largest}"), wrap, unwrap, _ => true);

    public static WireConverter<T> Enumeration<T, TRaw>(
        WireConverter<TRaw> raw, Func<TRaw, T> wrap, Func<T, TRaw> unwrap, Func<T, bool> isKnown) => Of(
        i =>
        {
            var member = wrap(raw.Decode(i));
            if (isKnown(member)) i.Score++;
            return member;
        },
        (o, v) => raw.EncodeChecked(o, unwrap(v)));

    public static bool IsDefined<T>(T member) where T : struct, Enum => Enum.IsDefined(typeof(T), member);

    public static JsonElement Parse(string json)
    {
        using var document = JsonDocument.Parse(json, new JsonDocumentOptions { MaxDepth = int.MaxValue });
        return document.RootElement.Clone();
    }

    private sealed class Lambdas<T>(Func<WireInput, T> decode, Action<WireOutput, T> encode, bool encodesNull)
        : WireConverter<T>
    {
        internal override bool EncodesNull => encodesNull;

        internal override T Decode(WireInput input) => decode(input);

        internal override void Encode(WireOutput output, T value) => encode(output, value);
    }
}
