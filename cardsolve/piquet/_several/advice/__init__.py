"""Advice in Normand and Voleur: what a seat believes, and what each of its actions is worth."""
