"""Look a hand up in the tables, and write the shipped crib and examples."""
