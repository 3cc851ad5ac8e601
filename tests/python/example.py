"""Makes the example importable, with its message code generated into a temporary folder."""

import atexit
import importlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "examples" / "python"
GENERATED = tempfile.mkdtemp(prefix="cairn-python-")
atexit.register(shutil.rmtree, GENERATED)

subprocess.run(["protoc", "-I", ROOT / "proto", "--python_out", GENERATED, "cairn/v1/cairn.proto"], check=True)
sys.path[:0] = [GENERATED, str(FOLDER)]
compact = importlib.import_module("compact")
mirror = importlib.import_module("mirror")
walk = importlib.import_module("walk")
pb = importlib.import_module("cairn.v1.cairn_pb2")
