"""Prints what the real Inspect makes of a log that Longhaul exported."""

import json
import sys
from collections import Counter

from inspect_ai.log import read_eval_log, read_eval_log_sample_summaries

log = read_eval_log(sys.argv[1])
[sample] = log.samples
[summary] = read_eval_log_sample_summaries(sys.argv[1])
calls = [event for event in sample.events if event.event == "model"]
print(
    json.dumps(
        {
            "status": log.status,
            "mean": log.results.scores[0].metrics["mean"].value,
            "score": summary.scores["score"].value,
            "tokens": sum(usage.total_tokens for usage in log.stats.model_usage.values()),
            "events": Counter(event.event for event in sample.events),
            "spans": Counter(event.type for event in sample.events if event.event == "span_begin"),
            "openings": sorted({" ".join(message.role for message in call.input[:2]) for call in calls}),
        }
    )
)
