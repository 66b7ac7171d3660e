"""JSON Schema, drafts 3 to 2020-12, in four steps.

1. `resolve` reads the files, follows references, and decides which schemas get a name.
2. `merge` flattens `$ref` and `allOf` into all that must hold of one value.
3. `lower` turns each such conjunction into a shape of the draft.
4. `constraints` collects whatever else the schemas demand, which no shape can hold.
"""
