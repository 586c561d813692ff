"""The networks that an ensemble can be made of."""
