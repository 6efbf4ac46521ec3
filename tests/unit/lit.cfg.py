"""The GoogleTest executables, build/bin/unit-*."""

import os
import sys

import lit.formats

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "support"))
import settings

config.name = "gort-unit"
config.test_source_root = config.test_exec_root = os.path.join(settings.apply(config, lit_config)["build"], "bin")
config.test_format = lit.formats.GoogleTest(".", "", test_prefix="unit-")
