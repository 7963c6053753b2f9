"""The errors that users can cause. Each message names the cause and the remedy; any other exception is a bug."""


class FourmcError(Exception):
    """An expected failure, to be shown without a traceback."""


class InputError(FourmcError):
    """The data cannot be used as given."""


class LimitError(InputError):
    """The input is larger than a stated limit."""


class OptionError(FourmcError):
    """An option has a value that is not among its choices."""


class ModelError(FourmcError):
    """A model cannot be read, trained or stored."""
