"""What changes: the workspace, the workers and the user's preferences."""
