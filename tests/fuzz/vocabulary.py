"""Names, text and numbers that have a meaning of their own in some target."""

TEXTS = (
    *("a", "b", "c", "kind", "type", "params", "result", "a/b", "", " ", "_", "1", "-1", "1.0"),
    *("A", "a_b", "aB", "a-b", "class", "None", "self", "Unknown", "value", "name", "token"),
    *("__class__", "__proto__", "_a_", "mro", "$ref", "~0/%41", "é", "ﬁ", "ß", "🙂", "²", "٣"),
    *('"""', "'", "\\", "*/", "/*", "`", "${a}", "{{a}}", "{a}", "<b>", "|", "../..", "con"),
    *("\n", "\r", "\t", "\0", "\x0c", "\x85", "\u2028", "\u202e", "\ud800", "\ufeff", "x" * 300),
)
NUMBERS = (0, 1, 2, -1, 3, 1.5, -0.0, 2**31, -(2**31), 2**53, 2**64, 1e21, 1e308, 5e-324, -32000)
TAGS = (
    *("@exhaustive", "@nonexhaustive", "@bitset", "@integer", "@format float", "@format uri"),
    *("@sensitive", "@deprecated", "@since 1.0.0", "@default 1", "@example", "@see A", "@remarks"),
    *("@clientDispatchable", "@actions", "@methods", "@sender host", "@readonly", "@errorCodes"),
    *("@throws X when", "@channel a", "@stability 1", "@category", "{@link A.a}", "{@link"),
    *("```", "- a", "# a", "[a](b)", "| a |"),
)
BOUNDS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("minLength", "maxLength", "minItems", "maxItems"),
)
