"""What a change to a protocol breaks. It compares two IRs, and knows nothing of git or versions.

`compare.compare` is the way in:

1. `match` says which old operation, type or member is which new one.
2. `walk` follows each pair of types once. It records the `elements` that differ, and links the
   pairs into a `graph`, which then knows who sends each of them and in which operations.
3. `handlers` has a function for each kind of change, which gives an element its one finding.

`rules` lists what can be found. The package is not called `diff`, as that is a public function.
"""
