"""Releases: the revisions to compare, the version gate, the verdict and the changelog."""
