#!/usr/bin/env bash
# Gradescope runs this once, to build the image. cardbook itself is in lib/.
set -euo pipefail
cd "$(dirname "$0")"
[ -d lib ] || cd source

make_venv() {
    for python in python3 python3.13 python3.12 python3.11; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null &&
            "$python" -m venv --clear venv && return
    done
    return 1
}

if ! make_venv; then
    apt-get update
    apt-get install -y python3.11 python3.11-venv || apt-get install -y python3 python3-venv
    make_venv
fi
venv/bin/python -m pip install --quiet --requirement requirements.txt
