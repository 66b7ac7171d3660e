"""What a change to a protocol breaks: the diff, the version gate and the changelog.

`compare` is the way in. It pairs old declarations with new ones (`renames`), walks each pair once
(`walk`, `alternatives`, `facts`), and then works out whom each change hurts (`settle`).
"""
