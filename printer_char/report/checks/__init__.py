"""The limits, and what passes or fails them."""
