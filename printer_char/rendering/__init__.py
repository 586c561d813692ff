"""From a source's colors to the printer's: gamuts and rendering intents."""
