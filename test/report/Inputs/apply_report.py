"""apply_report.py REPORT: applies the fixes of a JSON or SARIF report."""

import codecs
import json
import sys
from pathlib import Path
from urllib.parse import unquote


def offset_of(path, line, column):
    data = Path(path).read_bytes()
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    lines = data[len(mark):].decode().splitlines(keepends=True) + [""]
    return len(mark) + len(("".join(lines[: line - 1]) + lines[line - 1][: column - 1]).encode())


def sarif_edits(report):
    for result in report["runs"][0]["results"]:
        for fix in result.get("fixes", []):
            for change in fix["artifactChanges"]:
                path = unquote(change["artifactLocation"]["uri"])
                for edit in change["replacements"]:
                    region = edit["deletedRegion"]
                    begin = offset_of(path, region["startLine"], region["startColumn"])
                    end = offset_of(path, region["endLine"], region["endColumn"])
                    yield path, begin, end, edit["insertedContent"]["text"]


def json_edits(report):
    for finding in report["findings"]:
        for edit in finding["edits"]:
            yield edit["path"], edit["offset"], edit["offset"] + edit["length"], edit["text"]


report = json.loads(Path(sys.argv[1]).read_bytes())
edits = sarif_edits(report) if "runs" in report else json_edits(report)
for path, begin, end, text in sorted(set(edits), reverse=True):
    data = Path(path).read_bytes()
    Path(path).write_bytes(data[:begin] + text.encode() + data[end:])
