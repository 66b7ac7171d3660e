"""Constraints between their two forms.

Front ends merge and nest them as `rules`, each a small JSON Schema. `typed` turns those into the
IR's `Constraints`, and back again for what writes or applies a schema.
"""
