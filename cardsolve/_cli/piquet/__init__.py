"""`cardsolve piquet`."""
