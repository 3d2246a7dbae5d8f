"""Train, evaluate and run rlhost's policies. The work is done by librlhost."""

from ._library import Error, InputError, library
from ._policy import Policy, load
from ._work import Result, evaluate, resume, train

__all__ = ["Error", "InputError", "Policy", "Result", "evaluate", "load", "resume", "train"]
__version__: str = library.rlhost_version().decode()
