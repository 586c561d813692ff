"""Printer profiles, as declared and as resolved for a chart."""
