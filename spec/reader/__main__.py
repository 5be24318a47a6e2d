"""Lets the folder be run: python3 spec/reader FILE."""

import sys

from tally_reader.command import main

sys.exit(main())
