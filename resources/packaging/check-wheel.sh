#!/usr/bin/env bash
# Installs from a wheel and from a git URL, and runs the main job from another folder.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
python3 -m venv env
env/bin/pip wheel -q --no-deps "$root"

for source in ./screeline-*.whl "git+file://$root"; do
    env/bin/pip install -q "$source"
    env/bin/python - <<'PYTHON'
import sys
from importlib.metadata import files

from screeline import engine

assert engine.analyse(engine.Dataset.from_array([[1, 2], [3, 5], [4, 4]])).count == 2
assert "PySide6" not in sys.modules
tops = {file.parts[0] for file in files("screeline")} - {".."}
assert {top for top in tops if not top.endswith(".dist-info")} == {"screeline"}, tops
PYTHON
    env/bin/screeline run "$root/resources/samples/iris.csv" --out out --overwrite --report
    env/bin/python -m screeline self-test | tail -n 1
    env/bin/pip uninstall -q -y screeline
done
