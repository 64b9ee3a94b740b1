"""`python -m cardbook`."""

import os
import sys

if __name__ == "__main__":
    # -m puts the current folder first, where a student's random.py would replace Python's.
    if sys.path[0] == os.getcwd():  # noqa: PTH109 (pathlib itself could be shadowed)
        sys.path.append(sys.path.pop(0))
    from cardbook.commands import main

    main()
