"""What a change to a protocol breaks. It compares two IRs, and knows nothing of git or versions.

`compare.compare` is the way in:

1. `match` finds each old type's successor, and pairs the members of unions.
2. `graph` visits each pair of types once, and `changes` notes what differs in it.
3. `conclusions` works out whom each change breaks.

`rules` lists what can be found. The package is not called `diff`, as that is a public function.
"""
