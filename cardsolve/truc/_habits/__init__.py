"""The language of habits, such as "concedes to any raise without a 7". It needs no Numba."""
