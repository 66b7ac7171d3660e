"""Schemas merged with those that they extend, and questions about the result."""
