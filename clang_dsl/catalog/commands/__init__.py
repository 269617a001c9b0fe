"""Every command, in the order that help lists them."""

from clang_dsl.catalog.commands.cluster import CLUSTER
from clang_dsl.catalog.commands.constraints import CANNOTLINK, MUSTLINK
from clang_dsl.catalog.commands.derive import DERIVE
from clang_dsl.catalog.commands.distance import DISTANCE
from clang_dsl.catalog.commands.expect import EXPECT
from clang_dsl.catalog.commands.keep import KEEP
from clang_dsl.catalog.commands.loading import DATA, JOIN
from clang_dsl.catalog.commands.looks import STYLE, VIEW
from clang_dsl.catalog.commands.report import REPORT
from clang_dsl.catalog.commands.save import SAVE
from clang_dsl.catalog.commands.scale import SCALE
from clang_dsl.catalog.entries import Entry, Option, Type, by_name

LET = Entry(
    "let",
    "Set a parameter, used as $name; -D name=value overrides it.",
    example="let k = 3; data iris; cluster kmeans c=$k",
)
INCLUDE = Entry(
    "include",
    "Run another file's statements here.",
    values=(Option("path", Type.PATH, "The script or DOT file.", required=True),),
)

COMMANDS: dict[str, Entry] = by_name(
    DATA,
    JOIN,
    DERIVE,
    KEEP,
    SCALE,
    DISTANCE,
    MUSTLINK,
    CANNOTLINK,
    CLUSTER,
    VIEW,
    STYLE,
    REPORT,
    EXPECT,
    SAVE,
    LET,
    INCLUDE,
)
