"""A mixed table with gaps."""

import numpy as np
import pandas as pd


def customers(n=150, seed=0, gaps=True):
    rng = np.random.default_rng(seed)
    group = rng.integers(0, 3, n)
    frame = pd.DataFrame(
        {
            "customer": [f"{seed}{row:05}" for row in range(n)],
            "age": rng.normal(np.array([25, 45, 65])[group], 6).round(),
            "income": rng.lognormal(np.array([10, 11.2, 10.5])[group], 0.25).round(),
            "debt": rng.lognormal(np.array([8, 10, 7])[group], 0.4).round(2),
            "plan": np.array(["free", "pro", "team"])[(group + (rng.random(n) < 0.2)) % 3],
            "region": rng.integers(1, 4, n),
        }
    )
    for name in ("age", "debt", "plan") if gaps else ():
        frame.loc[rng.random(n) < 0.05, name] = None
    return frame
