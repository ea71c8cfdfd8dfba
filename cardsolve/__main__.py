"""`python -m cardsolve`."""

from cardsolve._cli import main

if __name__ == "__main__":
    main()
