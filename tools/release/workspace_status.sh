#!/bin/sh
# Tells Bazel the commit that it builds. Sources without their own repository have none.
if [ -e .git ] && commit=$(git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null); then
  echo "STABLE_COMMIT $commit"
fi
