"""The output folder: `plan` compares it with what the targets rendered, and `write` updates it."""
