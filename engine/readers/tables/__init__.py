"""From cells to a dataset. Text files, workbooks and Parquet all come through here."""
