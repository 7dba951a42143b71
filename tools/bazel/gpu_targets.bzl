"""The targets of a machine's GPUs, as constants for BUILD files. See docs/build-systems.md."""

_VENDORS = {"AMD_TARGETS": "amdgpu", "INTEL_TARGETS": "intel", "NVIDIA_TARGETS": "nvptx"}

def _gpu_targets_impl(ctx):
    program = ctx.getenv("GPUTWIN") or ctx.which("gputwin")
    if not program:
        fail("gputwin is not on PATH; install it, or name it with --repo_env=GPUTWIN=FILE")
    if ctx.attr.capture and ctx.attr.machine:
        fail("give capture or machine, not both")
    machine = ctx.getenv("GPUTWIN_MACHINE") or ctx.attr.machine
    if not machine and ctx.attr.capture:
        machine = ctx.path(ctx.attr.capture)
        ctx.watch(machine)
    machine_flags = ["--machine={}".format(machine)] if machine else []

    def arch(*flags):
        result = ctx.execute([program, "arch", "--unique"] + machine_flags + ctx.attr.options + list(flags))
        if result.return_code not in (0, 1) or (result.return_code == 1 and ctx.attr.required and not flags):
            reason = ctx.execute([program, "doctor"] + machine_flags).stdout
            fail("gputwin found no target.\n" + result.stderr + reason)
        return result.stdout

    constants = {"TARGETS": arch().splitlines()}
    for name, vendor in _VENDORS.items():
        constants[name] = arch("--only=" + vendor).splitlines()
    constants["CLANG_FLAGS"] = [flag for flag in arch("--format=clang").strip().split(" ") if flag]
    ctx.file("BUILD.bazel")
    ctx.file("defs.bzl", "".join(["{} = {}\n".format(k, repr(v)) for k, v in constants.items()]))

gpu_targets = repository_rule(
    implementation = _gpu_targets_impl,
    doc = "Writes defs.bzl with TARGETS, AMD_TARGETS, NVIDIA_TARGETS, INTEL_TARGETS and CLANG_FLAGS.",
    attrs = {
        "capture": attr.label(allow_single_file = True, doc = "A recording to look at in place of this machine."),
        "machine": attr.string(doc = "A built-in machine to look at in place of this one."),
        "options": attr.string_list(doc = "Further options of `gputwin arch`."),
        "required": attr.bool(default = True, doc = "Fails, with the doctor's reason, where there is no GPU."),
    },
    configure = True,
    local = True,
)
