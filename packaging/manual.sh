#!/bin/sh
# Makes the man page from the program's own help.
#
# Usage: packaging/manual.sh SINEW FILE
set -eu
sinew=$1

overview=$("$sinew" --help)
help=$overview
for command in $(printf '%s\n' "$overview" | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p'); do
    help="$help
$("$sinew" "$command" --help)"
done
printf '%s\n' "$help" | sed 's/\\/\\e/g; s/-/\\-/g' |
    awk -v version="$("$sinew" --version)" -f "$(dirname "$0")/manual.awk" >"$2"
