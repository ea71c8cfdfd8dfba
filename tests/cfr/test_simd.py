import numba
import numpy as np
import pytest

from cardsolve._cfr.simd import if_positive, maximum, pointer, zero


@numba.njit
def formula(a, b, out):
    for row in range(len(out)):
        x, y = pointer(a)[row], (pointer(b) + row)[0]
        total = zero(pointer(out))
        total += if_positive(x - y, x / y, 2 * maximum(x, 50))
        pointer(out)[row] = total + 0.5


@pytest.mark.parametrize("shape", [(5,), (5, 8)])
@pytest.mark.parametrize("kinds", ["f4 f4 f4", "f8 f4 f8", "u2 f4 f8", "f4 f4 u2"])
def test_lanes_agree_with_numpy(shape, kinds):
    rng = np.random.default_rng(0)
    a, b, out = (rng.integers(1, 100, shape).astype(kind) for kind in kinds.split())
    formula(a, b, out)
    expected = np.where(a > b, a / b, 2 * np.maximum(a, 50)) + 0.5
    np.testing.assert_allclose(out, expected.astype(out.dtype), rtol=1e-6)
