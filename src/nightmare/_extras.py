"""Optional dependencies, imported when they are used."""

from importlib import import_module
from typing import Any


def require(module: str, extra: str, purpose: str) -> Any:
    """Import `module`, or say in one line which extra brings it."""
    try:
        return import_module(module)
    except ImportError as error:
        hint = f'in the nightmare checkout, run: pip install ".[{extra}]"'
        if not isinstance(error, ModuleNotFoundError):
            hint = f"it is installed, but could not be loaded: {error}"
        raise ImportError(f"{purpose} needs {module.partition('.')[0]}; {hint}") from error
