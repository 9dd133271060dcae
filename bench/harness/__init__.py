"""The runner behind bench/run."""
