"""Which patches to print."""
