#!/usr/bin/env bash
# Checks that an example of docs/fleets.md has captured every node, for docs/examples_test.py.
set -euo pipefail

for node in node{01..16}; do
  [[ $(gputwin arch --machine="captures/$node.json" | grep -cx sm_90) == 8 ]]
done
