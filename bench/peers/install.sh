#!/usr/bin/env bash
# Installs the peers that only the benchmarks need into .venv-peers, unless PEERS_PYTHON names a Python that has them.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ -n "${PEERS_PYTHON:-}" ] || [ -f .venv-peers/complete ] && exit 0
# kraken refuses any later Python.
PYENV_VERSION=3.13 python3.13 -m venv .venv-peers
.venv-peers/bin/python -m pip install -qq kraken==7.1.1 augraphy==8.2.6
.venv-peers/bin/python -m pip install -qq safetensors==0.8.0
touch .venv-peers/complete
