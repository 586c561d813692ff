"""Curves that bring a printer's tone values, or its greys, to an aim."""
