#!/usr/bin/env bash
# Builds gputwin and installs it. docs/installation.md lists the files.
#
#   tools/release/install.sh PREFIX [BAZEL_OPTION...]
set -euo pipefail
shopt -s nullglob

if (($# == 0)) || [[ -z $1 || $1 == -* ]]; then
  echo "usage: tools/release/install.sh PREFIX [BAZEL_OPTION...]" >&2
  exit 2
fi
prefix=$(realpath -m "$1")
shift
mkdir -p "$prefix"
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."

# The release build where its kit works, and the ordinary compiler elsewhere.
if [[ " $* " =~ " --config="(release|arm64)" " ]]; then
  options=("$@")
elif grep -qsx VERSION_CODENAME=bookworm /etc/os-release && [[ ${GPUTWIN_TOOLCHAIN:-auto} == auto ]] &&
  tools/bazel/kits/install.sh release; then
  options=(--config=release "$@")
else
  options=(-c opt --config=stamp "$@")
fi
# A build for another processor cannot write its own pages, so the one for this processor does.
own_options=("${options[@]/#--config=arm64/--config=release}")

# built "TARGET..." OPTION...: builds the targets, and prints the paths of their files.
built() {
  # shellcheck disable=SC2086 # It is a list of words.
  ./bazelw build "${@:2}" $1 || return
  ./bazelw cquery "${@:2}" --ui_event_filters=-info --noshow_progress --output=files "set($1)"
}
own_files=$(built "//tools:gputwin //tools/release/pages:describe //tools/dev:queries" "${own_options[@]}")
own() { "$(grep "/$1\$" <<<"$own_files")" "${@:2}"; }
pages=$(mktemp -d)
trap 'rm -rf "$pages"' EXIT
own describe "$pages"
own queries >"$pages/queries.md"
files=$(built "//tools:gputwin //fakes:shared_runtimes" "${options[@]}")
executable=$(grep '/gputwin$' <<<"$files")
runtimes=$(grep -v '/gputwin$' <<<"$files")

strip=(--strip)
if [[ ${options[*]} != "${own_options[*]}" ]]; then
  kit=${XDG_CACHE_HOME:-$HOME/.cache}/gputwin/kits/arm64-$(<tools/bazel/kits/revision)
  strip+=("--strip-program=$kit/bin/strip")
elif ! command -v strip >/dev/null; then
  strip=()
fi

umask 022
data() { install -D -m 644 -t "$prefix/$1" "${@:2}"; }
install -D "${strip[@]}" -t "$prefix/bin" "$executable"
xargs -d '\n' install -D "${strip[@]}" -m 644 -t "$prefix/lib/gputwin" <<<"$runtimes"
install -D -t "$prefix/share/gputwin" tools/release/verify_nvidia.sh
data share/man/man1 "$pages"/*.1
data share/bash-completion/completions "$pages/gputwin"
data share/zsh/site-functions "$pages/_gputwin"
data share/doc/gputwin LICENSE ./*.md
data share/doc/gputwin/docs docs/*.md docs/*.json docs/*.svg "$pages/queries.md"
data lib/cmake/gputwin tools/release/cmake/gputwinConfig.cmake
sed "s/@VERSION@/$(tools/release/version.sh)/" tools/release/cmake/gputwinConfigVersion.cmake.in \
  >"$prefix/lib/cmake/gputwin/gputwinConfigVersion.cmake"

mkdir -p "$prefix/libexec/gputwin"
for name in $(own gputwin --help | sed -n '/^Started under/,/^$/s/^  //p'); do
  # That one cannot change a GPU, and is meant only for `gputwin run`.
  [[ $name != nvidia-smi ]] || continue
  ln -sfn ../../bin/gputwin "$prefix/libexec/gputwin/$name"
done
echo "Installed $prefix/bin/gputwin. For offload-arch, rocminfo and the other drop-in names," \
  "put $prefix/libexec/gputwin on PATH."
