"""Gradient descent on a whole ensemble, for the methods that need an engine."""
