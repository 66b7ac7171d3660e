// Types that the declarations share. Nothing here exists at run time.

/** An optional field with no value. Some peers send `null` for that, and it is kept. */
export type Absent = null | undefined;

// An enum is the one kind of string or number that TypeScript tells apart from every literal.
// With `string` in their place, comparing a tag would no longer narrow a union.

/** Any string that this version of the protocol does not list. */
declare enum UnknownString {
  Placeholder = "(unknown)",
}

/** Any number that this version of the protocol does not list. */
declare enum UnknownNumber {
  Placeholder = -9007199254740991,
}

export type { UnknownNumber, UnknownString };
