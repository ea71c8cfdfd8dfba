"""Solving a blueprint: fitting its models, sampling the abstracted games, and running CFR."""
