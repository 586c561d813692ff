"""From tables to sheets of readings on known scales, and from sheets to one chart."""
