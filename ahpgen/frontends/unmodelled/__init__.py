"""Whatever a document says that the other front ends do not read, and that is no documentation.

`grammar` lists the keys that are known. Any other is kept as it stands, so that `diff` can say
that it changed. A key that a front end learns to read must be added there.
"""
