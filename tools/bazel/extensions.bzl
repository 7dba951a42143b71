"""The installed libraries, for MODULE.bazel."""

load(":deps.bzl", "gputwin_libraries")

libraries = module_extension(implementation = lambda _: gputwin_libraries())
