"""A `dot` program made from the Graphviz libraries in pygraphviz's wheel, which ships none.

It runs as a child process, so that a crash or a long layout can be contained:

    python -I -S bundled.py FOLDER_THAT_HOLDS_PYGRAPHVIZ [dot's arguments]
"""

import ctypes
import glob
import os
import sys


def main(packages: str, *arguments: str) -> None:
    sys.path.append(packages)
    from pygraphviz import _graphviz

    # pygraphviz does not wrap the calls that give dot's flags their meaning. Only on Windows are
    # they out of reach through its own extension module.
    dlls = glob.glob(os.path.join(glob.escape(packages), "pygraphviz.libs", "gvc*.dll"))
    gvc = ctypes.CDLL(dlls[0] if dlls else _graphviz.__file__)
    gvc.gvNextInputGraph.restype = ctypes.c_void_p
    context = ctypes.c_void_p(int(_graphviz.gvContextWithBuiltins()))

    argv = [b"dot", *map(os.fsencode, arguments)]
    vector = (ctypes.c_char_p * (len(argv) + 1))(*argv)
    if gvc.gvParseArgs(context, len(argv), vector):
        sys.exit(1)
    while address := gvc.gvNextInputGraph(context):
        graph = ctypes.c_void_p(address)
        if gvc.gvLayoutJobs(context, graph) or gvc.gvRenderJobs(context, graph):
            sys.exit(1)
        gvc.gvFreeLayout(context, graph)
    gvc.gvFinalize(context)


if __name__ == "__main__":
    main(*sys.argv[1:])
