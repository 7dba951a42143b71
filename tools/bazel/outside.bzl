"""Finds the test material that is no part of the checkout."""

def _outside_repository_impl(ctx):
    cache = ctx.getenv("XDG_CACHE_HOME") or ctx.getenv("HOME", "") + "/.cache"
    corpus = ctx.getenv("GPUTWIN_CORPUS") or str(ctx.workspace_root.dirname) + "/shared/corpus"
    peers = ctx.getenv("GPUTWIN_PEERS") or cache + "/gputwin-peers"
    found = {}
    for name, folder, marker, advice in [
        ("corpus", corpus, "expected.tsv", "set GPUTWIN_CORPUS to a copy"),
        ("peers", peers, ".complete", "run tools/peers/install.sh"),
    ]:
        marker_path = ctx.path(folder + "/" + marker)
        ctx.watch(marker_path)
        if marker_path.exists:
            found[name] = folder
        elif not Label(":BUILD.bazel").workspace_name:  # A project that uses this one runs none of its tests.
            # buildifier: disable=print
            print("Tests that need the {} are SKIPPED: {} is absent; {}.".format(name, marker_path, advice))
    ctx.file("BUILD.bazel")
    ctx.file("defs.bzl", "FOUND = {}\n".format(repr(found)))

outside_repository = repository_rule(
    implementation = _outside_repository_impl,
    doc = "Writes defs.bzl, whose FOUND maps 'corpus' and 'peers' to their folders where present.",
)
