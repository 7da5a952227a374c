"""Holds JSON reports against docs/report.schema.json, where a field that the schema lacks is an error too.

usage: check_schema.py REPORT...
"""
import importlib
import json
import pathlib
import sys
from typing import Any

SCHEMA = pathlib.Path(__file__).resolve().parents[3] / "docs" / "report.schema.json"


def closed(part: dict[str, Any]) -> dict[str, Any]:
    return part | {"additionalProperties": False} if part.get("type") == "object" else part


def main() -> int:
    checker = importlib.import_module("jsonschema").Draft202012Validator  # it comes without types
    schema = json.loads(SCHEMA.read_text(), object_hook=closed)
    checker.check_schema(schema)
    status = 0
    for report in sys.argv[1:]:
        for error in checker(schema).iter_errors(json.loads(pathlib.Path(report).read_text())):
            for cause in error.context or [error]:
                print(report, cause.json_path, cause.message[:300], file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
