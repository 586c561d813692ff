"""A module for each kind of file. `catalog` lists them."""
