#!/usr/bin/env bash
# Installs libtorch, and the Python libraries that the tests compare against, into .venv.
set -euo pipefail
cd "$(dirname "$0")/.."

requirements=test/oracles/requirements.txt
python=python$(<.python-version)
cmp -s "$requirements" .venv/requirements.txt && [ -x ".venv/bin/$python" ] && exit 0
"$python" -m venv --clear --system-site-packages .venv
# Compiling every module would double the time; Python compiles the few that are used.
.venv/bin/python -m pip install -qq --no-compile -r "$requirements"
# timm asks for torchvision, which its ResNet does not use and which must match one build of torch exactly.
.venv/bin/python -m pip install -qq --no-compile --no-deps "timm==$(sed -n 's/^# timm==//p' "$requirements")"
cp "$requirements" .venv/requirements.txt
