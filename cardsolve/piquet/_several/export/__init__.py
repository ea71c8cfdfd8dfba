# ruff: noqa
# fmt: off
