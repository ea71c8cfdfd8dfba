"""OpenSpiel's games as ours, and our games and policies as OpenSpiel's."""
