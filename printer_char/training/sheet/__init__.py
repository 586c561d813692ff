"""The unevenness of the printed sheet, which is taken out to learn the average printer."""
