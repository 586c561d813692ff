"""The errors that printer-char raises on purpose."""


class InputError(ValueError):
    """Bad input or usage. The message names the file, line, value and the parameter that fixes it.

    A parameter stands in backticks, as in `force=True`, and a command spells it as its option.
    """


class TrainingError(RuntimeError):
    """Training diverged, so there is no model."""
