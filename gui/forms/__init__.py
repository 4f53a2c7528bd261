"""Settings and dialogs."""
