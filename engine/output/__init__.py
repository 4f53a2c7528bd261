"""Writing results: tables, images, the methods paragraph and the report."""
