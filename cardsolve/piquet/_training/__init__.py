"""Solving a blueprint: sampling the abstracted games, and running CFR on them."""
