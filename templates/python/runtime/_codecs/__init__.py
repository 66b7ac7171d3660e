"""Builds each type's decoder and encoder from its description, when it is first used."""
