#nullable enable

// These types are generic, so no type of the protocol can have one of their names.
namespace WireTypes.Converters;

using global::System;
using global::System.Linq;
using global::System.Reflection;
using global::System.Runtime.Serialization;
using global::System.Text.Json;

/// <summary>Finds a union's tag in its JSON, for a member that has no property to ask.</summary>
internal static class TagReader<T>
{
    public static string? Read(WireConverter<T> converter, T union, object? member, string key)
    {
        var json = member is UnknownVariant unknown ? unknown.Raw : Wire.Parse(converter.Serialize(union));
        if (json.ValueKind != JsonValueKind.Object || !json.TryGetProperty(key, out var tag)) return null;
        return tag.ValueKind switch
        {
            JsonValueKind.Null => null,
            JsonValueKind.String => WireInput.TextOf(tag),
            _ => tag.GetRawText(),
        };
    }
}

/// <summary>The converter of an open enum's known values, which are numbered from 0.</summary>
public sealed class EnumMemberConverter<T>() : DelegatingConverter<T>(Wire.ClosedEnum(
    place => (T)Enum.ToObject(typeof(T), place),
    member => Convert.ToInt32(member),
    [.. typeof(T).GetFields(BindingFlags.Public | BindingFlags.Static)
        .OrderBy(field => field.GetRawConstantValue())
        .Select(field => field.GetCustomAttribute<EnumMemberAttribute>()!.Value!)
        .Distinct()]))
    where T : struct, Enum;
