"""What every layer shares: errors and checks, files, the cache, progress, threads and display.

It is plain Python, without NumPy, so that a command starts quickly and can check its memory limit
before any large library loads.
"""
