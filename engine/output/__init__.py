"""Writing results: tables, images, the report and the project file."""
