"""An analysis as a value: editing it, saving it and opening it again."""
