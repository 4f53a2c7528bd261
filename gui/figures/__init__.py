"""Each panel's figure, as a function of the analysis. No Qt: the batch run draws these too."""
