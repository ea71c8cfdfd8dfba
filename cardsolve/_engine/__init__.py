"""The machinery of CFR: compiling kernels, SIMD lanes, sweeps, update rules and the solve loop."""
