#!/usr/bin/env bash
# Checks the format of all source, and lints it. It runs every check, and any warning fails.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

need_packages clang-format clang-tidy git libcriterion-dev libomp-dev shellcheck
need_python lint
# Only for its compile commands. Those of a sanitized build have no option that clang lacks.
configure build-lint -DSINEW_TESTS=ON -DSINEW_CUDA=OFF -DSINEW_SANITIZE=ON

# Runs the command after -- on the files that match the patterns before it.
on_files() {
    local patterns=()
    while [[ $1 != -- ]]; do
        patterns+=("$1")
        shift
    done
    shift
    git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0 --no-run-if-empty "$@"
}

status=0
trap 'status=1' ERR
set +e
on_files '*.c' '*.h' '*.cu' '*.cuh' -- clang-format --dry-run --Werror
ruff format --check
ruff check
on_files '*.py' ':!tests/' -- mypy
on_files '*.sh' '*.sbatch' .ci/run -- shellcheck --external-sources
# Headers, among them those that CUDA shares, are checked through the files that include them.
# The analyser's default budget for each function would take ten minutes.
analyser=(-fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=15000)
on_files '*.c' -- --max-args 4 --max-procs "$(nproc)" clang-tidy -p build-lint --quiet "${analyser[@]/#/--extra-arg=}"
exit "$status"
