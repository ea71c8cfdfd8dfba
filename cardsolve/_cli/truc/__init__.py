"""`cardsolve truc`."""
