#nullable enable

namespace WireTypes;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Reflection;
using global::System.Text.Json;
using global::System.Text.Json.Serialization;
using global::WireTypes.Converters;

/// <summary>Compares models by their JSON, in any order of keys. One that cannot be written equals only itself.</summary>
public sealed class WireComparer<T> : IEqualityComparer<T> where T : WireModel
{
    private WireComparer() { }

    /// <summary>The comparer, for a dictionary, a set or LINQ.</summary>
    public static WireComparer<T> Default { get; } = new();

    /// <inheritdoc/>
    public bool Equals(T? x, T? y) =>
        ReferenceEquals(x, y) || (x is not null && x.GetType() == y?.GetType() && Text(x) is { } text && text == Text(y));

    /// <inheritdoc/>
    public int GetHashCode(T model) => Text(model)?.GetHashCode() ?? 0;

    private static string? Text(T model)
    {
        var attribute = model.GetType().GetCustomAttribute<JsonConverterAttribute>()!;
        var converter = (IWireConverter)Activator.CreateInstance(attribute.ConverterType!)!;
        try
        {
            var json = WireOutput.Render(output => converter.EncodeObject(output, model), masked: false);
            return Sorted(new WireInput(Wire.Parse(json)));
        }
        catch (Exception error) when (error is WireFault or InsufficientExecutionStackException)
        {
            return null;
        }
    }

    private static string Sorted(WireInput value) => value.Kind switch
    {
        JsonValueKind.Array => $"[{string.Join(",", value.Items().Select(Sorted))}]",
        JsonValueKind.Object => "{" + string.Join(",", value.Fields()
            .OrderBy(field => field.Key, StringComparer.Ordinal)
            .Select(field => $"{WireOutput.Quote(field.Key)}:{Sorted(field.Value)}")) + "}",
        _ => value.Element.GetRawText(),
    };
}
