#nullable enable

namespace WireTypes.Converters;

using global::System;
using global::System.Collections.Generic;
using global::System.Globalization;

/// <summary>
/// Some peers write a double with 17 digits, so that 0.1 is 0.10000000000000001. A model notes such
/// digits by their place below it, and writes them again while the double there is the same.
/// </summary>
internal sealed class WireSpelling
{
    public (double Value, string Digits)? Here { get; set; }

    /// <summary>By key or by index.</summary>
    public Dictionary<object, WireSpelling> Inside { get; } = [];

    public WireSpelling? At(object step) => Inside.TryGetValue(step, out var found) ? found : null;
}

/// <summary>Compares numbers by their digits, which a double would round.</summary>
internal static class WireNumbers
{
    private const double SmallestNormal = 2.2250738585072014e-308;

    /// <summary>The fewest digits that are read as this double again.</summary>
    public static string Shortest(double value) => value.ToString("R", CultureInfo.InvariantCulture);

    /// <summary>Whether the double that a text was read as is written back as the same number.</summary>
    public static bool Holds(double value, string text)
    {
        // A double holds any 15 digits, unless an exponent takes them out of its range.
        if (text.Length <= 15 && Math.Abs(value) is > 1e-300 and < 1e300) return true;
        if (double.IsInfinity(value)) return false;
        var shortest = Shortest(value);
        return shortest == text || Scaled(shortest) == Scaled(text);
    }

    /// <summary>Whether it has no more digits than peers write a double with, and loses no fraction as one.</summary>
    public static bool IsNear(double value, string text) =>
        Scaled(text).Digits.TrimStart('-').Length <= 17 && Math.Abs(value) >= SmallestNormal && !WireInput.IsWhole(value);

    /// <summary>Reads 1000.0 or 1e3 as an integer, if it is exactly one and it fits.</summary>
    public static long? Whole(string text)
    {
        var (digits, zeros) = Scaled(text);
        if (zeros is < 0 or > 18) return null;
        var full = digits + new string('0', (int)zeros);
        return long.TryParse(full, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out var value) ? value : null;
    }

    /// <summary>Signed digits with no zero at either end, and the power of ten that they lack.</summary>
    private static (string Digits, long Zeros) Scaled(string text)
    {
        var parts = text.TrimStart('-').Split('e', 'E');
        var point = parts[0].IndexOf('.');
        var digits = parts[0].Replace(".", "").TrimEnd('0');
        if (digits.Length == 0) return ("0", 0);
        var exponent = 0;
        if (parts.Length > 1 && !int.TryParse(parts[1], NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out exponent))
        {
            exponent = int.MaxValue; // No long and no double is that far from 1, in either direction.
        }
        var zeros = (long)exponent + (point < 0 ? parts[0].Length : point) - digits.Length;
        return ((text[0] == '-' ? "-" : "") + digits.TrimStart('0'), zeros);
    }
}
