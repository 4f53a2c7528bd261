"""The window. It shows what `engine` computes."""
