"""Follow each pair of types into its parts, and record the elements that differ."""
