"""The errors that Polyseme raises. Each message names the cause and the remedy."""


class PolysemeError(Exception):
    """Base of every error that a caller can act on."""


class InputError(PolysemeError, ValueError):
    """A text, a file or a record can't be used as it is."""


class OptionError(PolysemeError, ValueError):
    """An option has an unknown value, or contradicts another."""


class DataError(PolysemeError):
    """A lexicon, an encoder or a set of weights is missing, damaged or mismatched."""
