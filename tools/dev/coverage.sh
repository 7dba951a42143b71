#!/usr/bin/env bash
# Runs the tests and prints the line coverage of src and fakes. Fails under 90%.
# Further arguments go to gcovr, such as --html-details=/tmp/coverage.html.
set -euo pipefail
cd "$(dirname "$0")/../.."

root=$(EXTRA_PACKAGES=gcovr ./bazelw info execution_root)
objects=$root/bazel-out/k8-fastbuild/bin
[[ ! -d $objects ]] || find "$objects" -name '*.gcda' -delete

# The compiler's notes are no declared outputs, so a sandbox or a cache would lose
# them. The tests' own code is left as it is, and comes from the cache. Programs
# write their counts to /proc/self/cwd/bazel-out/..., hence the prefix.
./bazelw test //... --keep_going --build_tests_only --nocache_test_results \
  --per_file_copt='^//(src|fakes),-_test\.cc@--coverage' --linkopt=--coverage \
  --strategy=CppCompile=local --noremote_upload_local_results \
  --sandbox_writable_path="$objects" --test_env=GCOV_PREFIX="$root" --test_env=GCOV_PREFIX_STRIP=3 ||
  echo "coverage.sh: not all tests passed" >&2

cd "$root"
# Generated files, under bazel-out, do not count: they are the fakes' export stubs.
# Code that forks can give a branch a negative count, which gcovr takes for a parse error.
gcovr -j "$(nproc)" --root . --filter '(.*/)?(src|fakes)/' --exclude '.*_test\.cc' --exclude '/usr/' \
  --exclude '.*/bin/fakes/shared/lib' --gcov-ignore-parse-errors \
  --object-directory . --print-summary --fail-under-line 90 "$@" "$objects"
