"""Whether one side reads all that the other may send."""
