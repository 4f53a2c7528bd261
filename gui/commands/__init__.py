"""What the menus do: opening, saving and publishing."""
