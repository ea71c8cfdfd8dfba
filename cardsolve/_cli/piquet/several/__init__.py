"""`cardsolve piquet normand` and `voleur`. The two groups have the same commands."""
