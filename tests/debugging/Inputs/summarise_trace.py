"""Print each distinct kind of event in a Chrome trace, and fail if goroutines overlap on one track."""

import json
import re
import sys

with open(sys.argv[1]) as file:
    events = json.load(file)["traceEvents"]

kinds, busy_until = set(), {}
for event in sorted(events, key=lambda event: event.get("ts", 0)):
    if event["name"] == "thread_name":
        kinds.add(f"track {event['args']['name']}")
    elif event["ph"] == "i":
        kinds.add(" ".join(["instant", event["name"], *event.get("args", {})]))
    elif event["ph"] == "X":
        kinds.add("slice " + re.sub(r"^G\d+", "G", event["name"]))
        if "goroutine" in event.get("args", {}):
            assert event["ts"] >= busy_until.get(event["tid"], 0), event
            busy_until[event["tid"]] = round(event["ts"] + event["dur"], 3)
print(*sorted(kinds), sep="\n")
