"""How many patches to print."""
