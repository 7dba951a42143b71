#!/usr/bin/env bash
# Runs the tests that need more than `bazel test` has: the other toolchains, Wine, dpkg, pip and
# a second Bazel.
#
#   tools/release/check.sh install|wheel|action|bazel|arm64|wine [TEST...]
#
# `install` puts the Debian package on this machine and removes it again, as root or with sudo.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

case ${1-} in
  install) test=tools/release/install_test.py packages="cmake git man-db zsh" ;;
  wheel) test=tools/release/wheel_test.py packages="procps python3-pytest" ;;
  action) test=tools/release/action_test.py packages=python3-yaml ;;
  bazel) test=tools/release/bazel_test.py packages= ;;
  arm64) test=tools/release/arm64_test.py packages=qemu-user ;;
  wine) test=src/host/windows/wine_test.py packages="bzip2 wine wine64 xz-utils zstd" ;;
  *) echo "usage: tools/release/check.sh install|wheel|action|bazel|arm64|wine [TEST...]" >&2 && exit 2 ;;
esac
export EXTRA_PACKAGES=$packages PYTHONPATH=$PWD PYTHONDONTWRITEBYTECODE=1
export GPUTWIN_CORPUS=${GPUTWIN_CORPUS:-$PWD/../shared/corpus}
export GPUTWIN_PEERS=${GPUTWIN_PEERS:-${XDG_CACHE_HOME:-$HOME/.cache}/gputwin-peers}
tools/release/install.sh "$scratch/prefix" --config=release &>"$scratch/install.log" ||
  { cat "$scratch/install.log" && exit 1; }
export GPUTWIN_UNDER_TEST=$scratch/prefix/bin/gputwin

if [[ $1 == wine ]]; then
  ./bazelw build --config=windows //tools:gputwin --noshow_progress
  cp bazel-bin/tools/gputwin.exe "$scratch"
  GPUTWIN_FOR_WINDOWS=$scratch/gputwin.exe
  # A prefix of its own, with no display, and none of the downloads of Mono and Gecko.
  export GPUTWIN_FOR_WINDOWS WINEPREFIX=$scratch/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=" DISPLAY=
  mkdir "$WINEPREFIX"
  trap 'wineserver --kill || true; wineserver --wait; rm -rf "$scratch"' EXIT
  wineserver --persistent
  wineboot --init &>"$scratch/wineboot.log" || { cat "$scratch/wineboot.log" && exit 1; }
fi
/usr/bin/python3 "$test" "${@:2}"
