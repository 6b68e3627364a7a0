"""Arrays in pickles. NumPy's own pickles name its private modules, which another NumPy may lack."""

from typing import Any

import numpy as np


def plain_state(fields: dict[str, Any]) -> dict[str, Any]:
    """The same fields, with each array as its bytes, its type and its shape."""
    return {
        name: {"bytes": value.tobytes(), "dtype": value.dtype.str, "shape": value.shape}
        if isinstance(value, np.ndarray)
        else value
        for name, value in fields.items()
    }


def fields_of(state: dict[str, Any]) -> dict[str, Any]:
    """The reverse of `plain_state`. Releases up to 1.2 stored the arrays themselves, and those pass through."""
    return {
        name: np.frombuffer(value["bytes"], value["dtype"]).reshape(value["shape"]).copy()
        if isinstance(value, dict)
        else value
        for name, value in state.items()
    }
