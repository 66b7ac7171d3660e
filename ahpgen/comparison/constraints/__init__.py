"""Constraints as single checks, and which of two lists of checks takes fewer values."""
