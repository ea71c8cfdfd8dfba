"""What everything shares, in plain Python: errors, checks, files, the cache, jobs and display."""
