"""What every game shares: update rules, the solve loop, results, files, the cache and errors."""
