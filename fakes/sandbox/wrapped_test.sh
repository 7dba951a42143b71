#!/bin/sh
# Passes only on the machine that gputwin_test gives it, with its own `args` and `env`.
set -eux
[ "$1" = "two words" ]
[ -f "$2" ]
[ "$OWN" = kept ]
[ "$(offload-arch --source=cuda | xargs)" = "$TARGETS" ]
if nvidia-smi -L; then exit 1; fi
