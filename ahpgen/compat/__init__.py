"""What a change to a protocol breaks: the diff, the version gate and the changelog.

`compare.compare` is the way in:

1. `renames` finds each old type's successor, with `likeness`, `union_members` and `pairing`.
2. `graph` visits each pair of types once, and the `*_changes` modules note what differs in it.
   `decodable` says whether a side can read what the other sends, and `strictness` which of two
   lists of `checks` takes more.
3. `conclusions` says each change once, and works out whom it breaks.

`rules` lists what can be found. `verdict` and `gate` judge the findings, and `formats` prints them.
`revisions` and `baseline` read the two sides. `changelog` and `fragments` keep the changelog.
"""
