"""Other programs: games from Gambit, matrices and OpenSpiel, and Dask as an executor.

`games.open_game` chooses among the first three. OpenSpiel and Dask are optional, so their modules
are imported only on use.
"""
