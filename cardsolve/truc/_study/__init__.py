"""Studies of a whole solved round: exploiting a habit, grading a policy, and simplifying one."""
