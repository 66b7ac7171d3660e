"""Files as they were at a commit. The work tree and the index are left alone."""
