"""Drawing: what a figure is made of, and how it reaches the screen or a file."""
