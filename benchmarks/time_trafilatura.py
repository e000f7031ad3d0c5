"""Time trafilatura in its own process, with no transport: one JSON page in, one JSON answer out."""

import json
import sys
import time

import trafilatura

for line in sys.stdin:
    html = json.loads(line)
    start = time.perf_counter_ns()
    text = trafilatura.extract(html, output_format="markdown", include_links=True) or ""
    print(json.dumps({"nanoseconds": time.perf_counter_ns() - start, "text": text}), flush=True)
