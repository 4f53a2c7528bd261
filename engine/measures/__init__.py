"""Pure functions of a fitted result."""
