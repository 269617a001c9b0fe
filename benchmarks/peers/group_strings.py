import sys

import pandas as pd
from string_grouper import group_similar_strings

table = pd.read_csv(sys.argv[1], keep_default_na=False)
table["canonical"] = group_similar_strings(table["name"], ignore_index=True)
table.to_csv(sys.argv[2], index=False)
