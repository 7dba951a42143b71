#!/bin/sh
# Prints C or C++ files as one translation unit, for joined.bzl and for clang-tidy.
#
#   join.sh NAME FILE...
#
# Unless NAME is empty, each file's unnamed namespace gets a name of its own that starts with it.
set -eu
name=$1
shift
number=0
for file; do
  number=$((number + 1))
  echo "#line 1 \"$file\""
  sed "s/^namespace {\$/namespace ${name:+${name}_$number }{/" "$file"
done
