"""Readers that turn source files into a draft of the protocol."""
