"""What is written to disk: manifests, Parquet files of games, and records."""
