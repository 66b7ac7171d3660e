"""`python -m ahpgen`."""

import sys

from ahpgen.cli import main

sys.exit(main())
