"""Type names for arrays, and for formulas that run on more than one array library."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]

# A formula that takes `xp` runs on `numpy` or on an engine, and uses only the names they share.
Namespace: TypeAlias = Any
Tensor: TypeAlias = Any
