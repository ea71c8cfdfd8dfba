"""OpenSpiel and Gambit. These modules are imported only on use."""
