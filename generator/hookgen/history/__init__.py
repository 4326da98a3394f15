"""The log of hook runs: read by `hookgen log`, and added to by `hookgen trace`."""
