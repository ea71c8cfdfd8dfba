"""The general solver: any two-player zero-sum game of perfect recall, in sequence form.

A user's `game` is walked once by the `reader`, within the limits of `size`, into its
`sequence_form`. One that has `hands` is walked by its `public_tree` instead, and the
`public_reader` makes its matrix of `blocks`. Any `locks` reduce that to a smaller game. `solving`
gives it to `cfr` or to the `lp`, `evaluation` finds what the policy is worth, and the user gets a
`solution`.

`game`, `sequence_form` and `solution` import neither Numba nor SciPy.
"""
