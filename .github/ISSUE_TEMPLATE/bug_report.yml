name: Bug report
description: A GPU is missing or misnamed, or a command gives a wrong answer.
labels: [bug]
body:
  - type: textarea
    id: problem
    attributes:
      label: What happened
      description: The command, what it printed, and what you expected.
    validations:
      required: true
  - type: textarea
    id: capture
    attributes:
      label: A capture of the machine
      description: >
        Run `gputwin capture -o machine.json.gz` in the shell, container or job where it happens,
        and drag the file here. With it the problem can be replayed without your hardware. Host and
        user names, home paths, serial numbers and UUIDs are left out. If the capture itself fails,
        paste its error and the output of `rocminfo` or `nvidia-smi -q`.
    validations:
      required: true
  - type: textarea
    id: doctor
    attributes:
      label: The doctor's report
      description: The output of `gputwin doctor --markdown`, which includes the version.
