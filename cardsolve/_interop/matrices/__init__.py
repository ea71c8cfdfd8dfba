"""Games in which each player moves once, unseen: from an array, a table or a CSV file."""
