"""From paired elements to findings. Each kind of change has one function, named for it."""
