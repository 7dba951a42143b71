#!/usr/bin/env bash
# Fuzzes the parsers with libFuzzer and AddressSanitizer, all at once.
#
#   tools/fuzz/run.sh [SECONDS [TARGET...]]     (default: 600, all targets)
#
# Corpora, logs and failing inputs go to ~/.cache/gputwin/fuzz. Once a failure is
# mended, copy its input to testdata/fuzz/TARGET/fixed-WHAT.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(find testdata/fuzz -mindepth 1 -type d -printf '%f\n')
work=${XDG_CACHE_HOME:-$HOME/.cache}/gputwin/fuzz
mkdir -p "$work"

# Another compiler would discard the usual build, so this has its own.
bazel=(./bazelw --output_base="$work/bazel")
EXTRA_PACKAGES="clang-22 libclang-rt-22-dev" "${bazel[@]}" build --config=fuzz //tools/fuzz:fuzzer
install "$("${bazel[@]}" info --config=fuzz bazel-bin)/tools/fuzz/fuzzer" "$work/fuzzer"
"${bazel[@]}" shutdown

declare -A running
for target in "${targets[@]}"; do
  mkdir -p "$work/$target"
  GPUTWIN_FUZZ_TARGET=$target "$work/fuzzer" -max_total_time="$seconds" -timeout=60 \
    -print_final_stats=1 -artifact_prefix="$work/$target-" "$work/$target" \
    "testdata/fuzz/$target" &>"$work/$target.log" &
  running[$target]=$!
done

status=0
for target in "${targets[@]}"; do
  if wait "${running[$target]}"; then
    echo "$target: $(awk '/number_of_executed_units/ { print $2 }' "$work/$target.log") inputs"
  else
    echo "$target: FAILED; see $work/$target.log"
    status=1
  fi
done
exit "$status"
