"""Counterfactual regret minimisation: what all the solvers share, and the solver for any game.

Le Truc, Piquet's hidden cards and `general` each have an engine, tuned to its own kind of tree.
The modules here are what those engines are made of:

- `updates`, `loop`, `solution`: the CFR variants, the loop that runs any engine, and its result.
- `arrays`, `treeplex`: the sequence form, and the sweeps and the regret update over it.
- `gadget`: the re-solving gadget.
- `jit`, `kernel_cache`, `simd`, `work_queue`: how kernels are compiled, vectorised and threaded.

Advice from a stored solution must not wait for Numba. So this file imports nothing, and only
`treeplex` and the last group import Numba.
"""
