"""From files to schemas: keywords, references, and the catalog of those that get a name."""
