#!/bin/sh
# The compiler that a build script picks suits every GPU of the machine.
set -eu

if [ -e /dev/kfd ]; then
  compiler=hipcc
elif command -v nvidia-smi && nvidia-smi -L; then
  compiler=nvcc
else
  compiler=g++
fi

case "$compiler $(offload-arch | sort -u)" in
  "hipcc gfx"* | "nvcc sm_"* | "g++ ") ;;
  *) echo "$compiler does not suit this machine" && exit 1 ;;
esac
