# ruff: noqa
# fmt: off
# FORWARD
