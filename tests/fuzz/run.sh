#!/usr/bin/env bash
# Runs one fuzzer of a build made with -DGORT_FUZZ=ON. Its corpus and findings stay in BUILD/fuzz/NAME.
set -euo pipefail

if (($# != 3)); then
  echo "usage: $0 BUILD parser|checker|mod_file|constraints SECONDS" >&2
  exit 2
fi
build=$1 name=$2 seconds=$3
tests=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..

seeds=("$tests/fuzz/seeds/$name")
[[ -d ${seeds[0]} ]] || seeds=("$tests"/{syntax,diagnostics,escape,language,lowering})
mkdir -p "$build/fuzz/$name/corpus"
exec "$build/bin/fuzz-$name" -fork=1 -ignore_ooms=0 -ignore_timeouts=0 -timeout=20 -max_len=4096 \
  -max_total_time="$seconds" -artifact_prefix="$build/fuzz/$name/" "$build/fuzz/$name/corpus" "${seeds[@]}"
