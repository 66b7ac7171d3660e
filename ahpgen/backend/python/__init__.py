"""Writing Python source, which two targets do."""
