"""What differs between an old thing and the new one in its place."""
