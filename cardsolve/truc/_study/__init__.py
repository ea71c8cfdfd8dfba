"""Questions about a solved round: why it plays so, how to exploit a habit, what a policy costs."""
