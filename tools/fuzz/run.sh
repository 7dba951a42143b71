#!/usr/bin/env bash
# Fuzzes the parsers with libFuzzer and AddressSanitizer, one on each processor.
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

fuzz() {
  local target=$1
  mkdir -p "$work/$target"
  if GPUTWIN_FUZZ_TARGET=$target "$work/fuzzer" -max_total_time="$seconds" -timeout=60 \
    -print_final_stats=1 -artifact_prefix="$work/$target-" "$work/$target" \
    "testdata/fuzz/$target" &>"$work/$target.log"; then
    echo "$target: $(awk '/number_of_executed_units/ { print $2 }' "$work/$target.log") inputs"
  else
    echo "$target: FAILED; see $work/$target.log"
    return 1
  fi
}
export -f fuzz
export seconds work
# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\n' "${targets[@]}" | xargs -P "$(nproc)" -n 1 bash -c 'fuzz "$1"' -
