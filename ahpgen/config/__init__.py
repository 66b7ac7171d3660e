"""What to read and what to write, from `ahpgen.yaml` or from the command line."""

from ahpgen.config.file import CONFIG_NAME, find_config, load_config
from ahpgen.config.model import Config

__all__ = ["CONFIG_NAME", "Config", "find_config", "load_config"]
