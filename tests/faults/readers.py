"""Reads every CSV, JSON and SVG file below the working directory, as other programs would."""

import csv
import json
import re
import xml.etree.ElementTree as xml
from pathlib import Path

COST = '@SUM(A1),"<b>&é'
here = Path()
assert not list(here.rglob("owned"))

headers = {}
for path in here.rglob("*.csv"):
    with path.open(newline="", encoding="utf-8") as file:
        if path.name == "monitor.csv":
            json.loads(file.readline()[1:])
        rows = list(csv.reader(file, strict=True))
    headers[path.name] = rows[0]
    assert len(rows) > 1 and all(len(row) == len(rows[0]) for row in rows), path
    for cell in (cell for row in rows for cell in row):
        assert not re.match(r"[=+@\t\r]|-(?![\d.e+-]+$)", cell), (path, cell)
for name in "progress.csv", "monitor.csv", "evaluation.csv", "trace.csv":
    assert "cost_" + COST in headers[name], name
assert len(headers) > 4

documents = {path.name: json.loads(path.read_bytes()) for path in here.rglob("*.json")}
assert list(documents["eval.json"]["costs"]) == [COST]
assert documents["eval.json"]["constraints"][1]["name"] == "-2+3\n</text>\x01"
assert documents["replay.json"]["return"] == documents["eval.json"]["return"]
assert xml.parse("plot.svg").getroot().tag.endswith("svg")
