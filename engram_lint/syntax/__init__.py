"""Turns text into plain data, with a way back from each value to its place in the text."""
