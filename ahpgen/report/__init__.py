"""A comparison's verdict, written for people and for programs."""
