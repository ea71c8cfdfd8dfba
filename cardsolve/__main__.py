"""`python -m cardsolve`."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the current folder first on the path, where a user's queue.py would hide Python's.
    # So would a pathlib.py, which is why that is not used here.
    package = os.path.join(sys.path[0], "cardsolve", "__main__.py")  # noqa: PTH118
    if not sys.flags.safe_path and package != __file__:
        del sys.path[0]

    from cardsolve._cli import main

    main()
