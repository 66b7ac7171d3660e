#nullable enable

using System;
using System.Collections.Generic;
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Threading;
using WireTypes.Converters;

namespace WireTypes;

/// <summary>The base of every generated class.</summary>
public abstract class WireModel
{
    private protected WireModel() { }

    /// <summary>The type's name and its JSON with secrets masked: for a log, not for the wire.</summary>
    public override string ToString() => WireOutput.Describe(this);
}

/// <summary>A JSON object, which keeps the keys that its type does not declare.</summary>
/// <typeparam name="TExtra">The type of the values under those keys.</typeparam>
public abstract class WireObject<TExtra> : WireModel
{
    internal Dictionary<string, TExtra>? extras;

    // The optional keys that came as null. They read as absent, yet are written back.
    internal List<string>? nullKeys;

    private protected WireObject() { }

    /// <summary>The keys that this type does not declare. They are written after the others.</summary>
    public Dictionary<string, TExtra> ExtraFields
    {
        get => LazyInitializer.EnsureInitialized(ref extras)!;
        set => extras = value;
    }
}

/// <summary>One value out of several types.</summary>
/// <typeparam name="TVariant">The enum that names the union's members.</typeparam>
public abstract class WireUnion<TVariant> : WireModel where TVariant : struct, Enum
{
    internal readonly int index;

    private protected WireUnion(int index, object? value) => (this.index, Value) = (index, value);

    /// <summary>Which member this is. It also tells apart members of the same C# type.</summary>
    public TVariant Variant => (TVariant)Enum.ToObject(typeof(TVariant), index);

    /// <summary>The member's value, to match on by type.</summary>
    public object? Value { get; }
}

/// <summary>A union member that this version of the protocol does not know.</summary>
[JsonConverter(typeof(UnknownVariantConverter))]
public sealed class UnknownVariant(JsonElement raw) : WireModel
{
    /// <summary>The whole object, tag included.</summary>
    public JsonElement Raw { get; } = raw;
}

/// <summary>A value that may be absent, where null would be a value. The default is absent.</summary>
public readonly record struct Optional<T>
{
    private readonly T value;

    /// <summary>A value that is present, even if it is null.</summary>
    public Optional(T value) => (this.value, IsSet) = (value, true);

    /// <summary>Whether the value is present.</summary>
    public bool IsSet { get; }

    /// <summary>The value, which must be present.</summary>
    public T Value => IsSet ? value : throw new InvalidOperationException("The value is absent.");

    /// <summary>A value that is present, even if it is null.</summary>
    public static implicit operator Optional<T>(T value) => new(value);

    /// <inheritdoc/>
    public override string ToString() => IsSet ? value?.ToString() ?? "null" : "unset";
}

/// <summary>A method of the protocol.</summary>
/// <param name="Name">Its name on the wire.</param>
/// <param name="ParamsType">The type of its parameters, if it has any.</param>
/// <param name="ResultType">The type of its result. A notification has none.</param>
public sealed record WireMethod(string Name, Type? ParamsType, Type? ResultType)
{
    /// <summary>Whether it gets no answer.</summary>
    public bool IsNotification => ResultType is null;
}
