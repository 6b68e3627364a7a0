"""`python -m nightmare`."""

import sys

from nightmare._cli import main

if __name__ == "__main__":
    sys.exit(main())
