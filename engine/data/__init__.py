"""The values that pass between stages: the dataset, its notes and the reading options."""
