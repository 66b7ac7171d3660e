"""What a schema demands of a value beyond its shape."""
