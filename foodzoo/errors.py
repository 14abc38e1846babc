"""The errors that a user can act on. The command line prints them as one line."""


class FoodzooError(Exception):
    """Something that the caller can put right; the message says what."""


class UsageError(FoodzooError, ValueError):
    """A name, option, config or label file that makes no sense."""


class PhotoError(FoodzooError, ValueError):
    """A photo that can't be read."""


class WeightsError(FoodzooError):
    """Weights that are missing, damaged or out of reach."""
