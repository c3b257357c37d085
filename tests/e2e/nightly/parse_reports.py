"""Reads the report files in the current folder with independent parsers, and prints what they found as JSON."""

import base64
import csv
import json
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from google.protobuf import json_format
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData
from prometheus_client.parser import text_string_to_metric_families

ID_BYTES = {"traceId": 16, "spanId": 8, "parentSpanId": 8}


def with_base64_ids(fields: dict[str, Any]) -> dict[str, Any]:
    """OTLP's JSON differs from protobuf's in writing ids as hex."""
    for name, size in ID_BYTES.items():
        if fields.get(name):
            raw = bytes.fromhex(fields[name])
            assert len(raw) == size and any(raw), fields[name]
            fields[name] = base64.b64encode(raw).decode()
    return fields


def spans() -> list[dict[str, Any]]:
    found = []
    for line in Path("r.jsonl").read_bytes().splitlines():
        traces = json_format.ParseDict(json.loads(line, object_hook=with_base64_ids), TracesData())
        for span in traces.resource_spans[0].scope_spans[0].spans:
            assert 0 < span.start_time_unix_nano <= span.end_time_unix_nano
            found.append({
                "name": span.name,
                "id": span.span_id.hex(),
                "parent": span.parent_span_id.hex(),
                "events": len(span.events),
                "attributes": {pair.key: pair.value.string_value or pair.value.int_value for pair in span.attributes},
            })
    return found


def samples() -> list[dict[str, Any]]:
    families = text_string_to_metric_families(Path("r.prom").read_text("utf-8"))
    return [{"name": s.name, "labels": s.labels, "value": s.value} for family in families for s in family.samples]


def tests() -> list[dict[str, Any]]:
    cases = ElementTree.parse("r.xml").iter("testcase")
    return [{"name": f"{c.get('classname')} {c.get('name')}", "outcome": next((p.tag for p in c), "pass")} for c in cases]


def rows() -> list[dict[str, str]]:
    with open("r.csv", encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


print(json.dumps({"spans": spans(), "samples": samples(), "tests": tests(), "rows": rows()}))
