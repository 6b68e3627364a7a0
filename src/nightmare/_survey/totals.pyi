import numpy as np
from numpy.typing import NDArray

def totals_of(answers: NDArray[np.int64], straight: NDArray[np.int64]) -> tuple[int, int, int, int, int, int]: ...
