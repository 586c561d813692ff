"""ICC profiles and lookup tables."""
