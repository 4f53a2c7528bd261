"""The values that pass between stages: the dataset and the reading options."""
