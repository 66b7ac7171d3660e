"""The IR for people (`text`) and for programs (`data`)."""
