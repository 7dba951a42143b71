"""Compiles several C++ files as one translation unit.

Most of the time to compile a file goes to the headers and templates that its neighbours use too,
so a joined library builds in less than half the time. The compiler's messages still name the real
files and lines. clang-tidy reads an edited file alone, so each must include what it uses.
"""

_JOIN = Label(":join.sh")

def joined(name, srcs, self_contained = False):
    """Returns `srcs` with its .cc files replaced by one generated file, NAME.cc.

    Args:
      name: a name that no other target of the package has.
      srcs: files. Their unnamed namespaces become one, so no two may define the same name there.
      self_contained: each file has all its code in one unnamed namespace, as a test has. That
        namespace then gets a name of its own, so the files may repeat each other's names.
    """
    sources = [file for file in srcs if file.endswith(".cc")]
    if len(sources) < 2:
        return srcs
    native.genrule(
        name = name,
        srcs = sources,
        outs = [name + ".cc"],
        cmd = "$(location {}) '{}' $(SRCS) >$@".format(_JOIN, name if self_contained else ""),
        tools = [_JOIN],
    )
    return [name + ".cc"] + [file for file in srcs if file not in sources]
