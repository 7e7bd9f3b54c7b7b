"""The errors that Polyseme raises. Each message names the cause and the remedy."""


class PolysemeError(Exception):
    """Base of every error that a caller can act on."""


class InputError(PolysemeError, ValueError):
    """A text, a file or a record can't be used as it is."""


class OptionError(PolysemeError, ValueError):
    """An option has an unknown value, or contradicts another."""


class DataError(PolysemeError):
    """A lexicon, an encoder or a set of weights is missing, damaged or mismatched."""


class CoverageWarning(UserWarning):
    """A text's language is none of the main ones, so the lexicon lacks many of its words."""


def root_cause(error: BaseException, outside: BaseException | None = None) -> str:
    """Of a failed download, which HTTP libraries wrap in several errors. `outside` is one being handled already."""
    causes = [error]
    while (
        (inner := causes[-1].__cause__ or causes[-1].__context__)
        and inner is not outside
        and inner not in causes
    ):
        causes.append(inner)
    if any(
        "certificate verify failed" in str(cause).lower() or "CertVerif" in type(cause).__name__
        for cause in causes
    ):
        return "the server's TLS certificate is not trusted; set REQUESTS_CA_BUNDLE to a file with its authority's"
    return str(causes[-1]).partition("\n")[0] or type(causes[-1]).__name__
