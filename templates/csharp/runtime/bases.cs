#nullable enable

using System;
using System.Collections.Generic;
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Threading;
using WireTypes.Converters;

namespace WireTypes;

/// <summary>The base of every generated class.</summary>
public abstract partial class WireModel
{
    private protected WireModel() { }

    /// <summary>The type's name and its JSON with secrets masked: for a log, not for the wire.</summary>
    public override string ToString() => WireOutput.Describe(this);

    // These are in lower case, as no generated member is.
    internal WireSpelling? spelling;

    internal virtual object copy() => MemberwiseClone();
}

/// <summary>A JSON object, which keeps the keys that its type does not declare.</summary>
/// <typeparam name="TExtra">The type of the values under those keys.</typeparam>
public abstract partial class WireObject<TExtra> : WireModel
{
    internal Dictionary<string, TExtra>? extras;

    // The optional keys that came as null. They read as absent, yet are written back.
    // Copies share the list, so it is replaced and never changed.
    internal List<string>? nullKeys;

    private protected WireObject() { }

    /// <summary>The keys that this type does not declare. They are written after the others.</summary>
    public Dictionary<string, TExtra> ExtraFields
    {
        get => LazyInitializer.EnsureInitialized(ref extras)!;
        set => extras = value;
    }

    internal sealed override object copy()
    {
        var model = (WireObject<TExtra>)MemberwiseClone();
        model.extras = extras is null ? null : new(extras);
        return model;
    }
}

/// <summary>One value out of several types.</summary>
/// <typeparam name="TVariant">The enum that names the union's members.</typeparam>
public abstract partial class WireUnion<TVariant> : WireModel where TVariant : struct, Enum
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
public sealed partial class UnknownVariant : WireModel
{
    /// <summary>Holds an object as it is.</summary>
    public UnknownVariant(JsonElement raw) => Raw = raw;

    /// <summary>The whole object, tag included.</summary>
    public JsonElement Raw { get; }
}

/// <summary>What every model can do. As extensions, these take no name from a property.</summary>
public static class WireExtensions
{
    /// <summary>Whether both are the same JSON, in any order of keys.</summary>
    public static bool ValueEquals<T>(this T? model, T? other) where T : WireModel =>
        WireComparer<T>.Default.Equals(model, other);

    /// <summary>A changed copy. As after a record's `with`, the two share their lists and inner models.</summary>
    public static T With<T>(this T model, Action<T> change) where T : WireModel
    {
        var copy = (T)model.copy();
        change(copy);
        return copy;
    }

    /// <summary>The optional keys that were read as null. Each is written back while its property is null.</summary>
    public static IReadOnlyList<string> NullKeys<TExtra>(this WireObject<TExtra> model) => model.nullKeys?.ToArray() ?? [];

    /// <summary>Forgets that a key was read as null, so that it is left out. False if it was not.</summary>
    public static bool ClearNull<TExtra>(this WireObject<TExtra> model, string key)
    {
        if (model.nullKeys?.Contains(key) != true) return false;
        model.nullKeys = model.nullKeys.FindAll(each => each != key);
        return true;
    }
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
