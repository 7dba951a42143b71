#!/usr/bin/env bash
# Stands in for srun, pdsh, kubectl and hostname, for the examples of docs/fleets.md. The cluster has
# the nodes node01 to node16, and each is a simulated machine with eight H100.
set -euo pipefail

# on CLUSTER_NODE COMMAND...
on() { CLUSTER_NODE=$1 GPUTWIN_MACHINE=h100:8 "${@:2}"; }

case "${0##*/} $*" in
  "hostname ") echo "$CLUSTER_NODE" ;;
  "srun --nodes=16 --ntasks-per-node=1 --gpus-per-node=8 "*)
    for node in node{01..16}; do on "$node" "${@:4}"; done
    ;;
  # A remote shell starts in the home folder.
  "pdsh -w node[01-16] "*) for node in node{01..16}; do on "$node" env -C ~ sh -c "${*:3}"; done ;;
  "kubectl get pods -l app=gputwin -o custom-columns=:metadata.name,:spec.nodeName --no-headers")
    for node in node{01..16}; do echo "gputwin-$node   $node"; done
    ;;
  "kubectl exec gputwin-node"??" -- "*) on "${2#gputwin-}" "${@:4}" </dev/null ;;
  *) echo "the stand-in does not know this command: ${0##*/} $*" >&2 && exit 2 ;;
esac
