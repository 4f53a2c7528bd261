"""Small parts in the house style."""
