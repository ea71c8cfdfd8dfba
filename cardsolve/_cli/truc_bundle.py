"""`cardsolve truc bundle`."""


def bundle() -> None:
    raise NotImplementedError
