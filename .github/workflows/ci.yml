name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    container:
      image: debian:12
      # `gputwin run` and the tests mount simulated machines in namespaces.
      options: --init --privileged
    env:
      # The corpus of real machines' dumps is no part of the repository.
      GPUTWIN_ALLOW_SKIPPED: "1"
    steps:
      - name: Install git and micromamba
        run: |
          apt-get update
          apt-get install -y --no-install-recommends bzip2 ca-certificates curl git zstd
          curl -fsSL https://conda.anaconda.org/conda-forge/linux-64/micromamba-2.9.0-0.tar.bz2 |
            tar -xj -C /usr/local bin/micromamba
          git config --global --add safe.directory '*'
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/gputwin/disk
            ~/.cache/gputwin/tidy
          key: build-${{ github.sha }}
          restore-keys: build-
      - run: .ci/run
      - run: tools/release/package.sh dist
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist

  # The recipe of docs/ci.md, on a plain runner.
  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: ./
        id: gputwin
      - run: pip install pytest nvidia-ml-py "${{ steps.gputwin.outputs.wheel }}"
      - run: pytest tools/python/example
      - run: gputwin run h100:2 -- nvidia-smi -L
