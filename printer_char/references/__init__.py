"""What a print should look like: a model, measurements or an ICC profile."""
