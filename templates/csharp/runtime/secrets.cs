#nullable enable

namespace WireTypes.Converters;

using global::System;
using global::System.Text.RegularExpressions;

/// <summary>Which names hold a secret, for the keys that no type declares.</summary>
internal static class WireSecrets
{
    // Each is compared with a name's words, in lower case and with a space around each.
    private static readonly string[] SecretParts = ["{secret parts}"];
    private static readonly string[] PublicEndings = ["{public endings}"];
    private static readonly string[] SecretKeys = ["{secret keys}"];

    /// <summary>True for DB_PASSWORD and privateKey, but not for maxTokens or TOKEN_TTL.</summary>
    public static bool IsSecretName(string name)
    {
        if (Array.IndexOf(SecretKeys, name) >= 0) return true;
        var words = $" {Regex.Replace(name, "[^A-Za-z]+|(?<=[a-z])(?=[A-Z])", " ").Trim().ToLowerInvariant()} ";
        return Array.Exists(SecretParts, part => words.Contains(part))
            && !Array.Exists(PublicEndings, ending => words.EndsWith(ending, StringComparison.Ordinal));
    }
}
