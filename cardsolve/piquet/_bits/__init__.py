"""Cards as bit masks for the kernels, with random deals and the declarations on them."""
