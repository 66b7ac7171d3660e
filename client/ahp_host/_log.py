"""The host's logger."""

import logging

log = logging.getLogger("ahp_host")
