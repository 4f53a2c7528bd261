"""The process: starting Qt, running the window, and the self-test."""
