"""Times one of `kernels/`. Usage: SUBJECT.KERNEL CONTENDER."""

import json
import sys
import time
from importlib import import_module

WARM_UP = 0.02  # of the full size: enough to load every module

subject, name = sys.argv[1].split(".")
kernel, contender = getattr(import_module(f"kernels.{subject}"), name), sys.argv[2]
kernel(contender, WARM_UP)[0]()
work, judge = kernel(contender, 1)
start, cpu = time.perf_counter(), time.process_time()
result = work()
times = {"seconds": time.perf_counter() - start, "cpu": time.process_time() - cpu}
print(json.dumps({**times, "quality": float(judge(result))}))
