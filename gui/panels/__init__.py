"""The panels. They know the workspace but not each other."""
