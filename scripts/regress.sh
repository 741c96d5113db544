#!/usr/bin/env bash
# Checks the example scenes against tests/references, which keep only each one's first and last frame.
# After a change that is meant to move them, or for a new scene, add --record --force.
set -euo pipefail
cd "$(dirname "$0")/.."

"${SINEW:-build/sinew}" regress scenes/*.yaml --references tests/references \
    --set 'output={every: 1000000000}' "$@"
