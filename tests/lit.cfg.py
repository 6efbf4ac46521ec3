"""Tests with RUN lines. The folders that hold other kinds of test have a configuration of their own."""

import os
import shlex
import sys

import lit.formats

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "support"))
import settings

build = settings.apply(config, lit_config)

config.name = "gort"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = {".go", ".c", ".ll", ".test"}
config.excludes = {"Inputs", "bench", "support", "fuzz"}
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(build["build"], "tests", "output")

# Longest first, since %cc would otherwise take the front of a longer name.
for name, value in sorted(build.items(), key=lambda item: -len(item[0])):
    config.substitutions.append((rf"%{name}\b", shlex.quote(value)))
