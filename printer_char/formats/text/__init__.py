"""What the text formats share: lines, cells, the start of a table, and digits."""
