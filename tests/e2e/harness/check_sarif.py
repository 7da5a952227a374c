"""Holds a log against the classes that were generated from SARIF 2.1.0's schema.

Each object must have its class's required properties and no others than its class has, and none may be null.
"""
import importlib
import json
import sys
from typing import Any

MODEL = importlib.import_module("sarif_om")
CLASSES = {
    "runs": "Run", "tool": "Tool", "driver": "ToolComponent", "rules": "ReportingDescriptor",
    "shortDescription": "MultiformatMessageString", "fullDescription": "MultiformatMessageString",
    "help": "MultiformatMessageString", "defaultConfiguration": "ReportingConfiguration",
    "invocations": "Invocation", "toolExecutionNotifications": "Notification", "message": "Message",
    "results": "Result", "locations": "Location", "relatedLocations": "Location", "location": "Location",
    "physicalLocation": "PhysicalLocation", "artifactLocation": "ArtifactLocation", "region": "Region",
    "address": "Address", "logicalLocations": "LogicalLocation", "stacks": "Stack", "frames": "StackFrame",
}
FREE_FORM = {"properties", "partialFingerprints", "originalUriBaseIds"}


def check(value: dict[str, Any], class_name: str) -> None:
    made = getattr(MODEL, class_name)
    fields = {field.metadata["schema_property_name"]: field.name for field in made.__attrs_attrs__}
    made(**{fields[name]: part for name, part in value.items()})
    for name, part in value.items():
        for element in part if isinstance(part, list) else [part]:
            if element is None:
                raise SystemExit(f"{name} is null")
            if isinstance(element, dict) and name not in FREE_FORM:
                check(element, CLASSES[name])


with open(sys.argv[1], encoding="utf-8") as log:
    check(json.load(log), "SarifLog")
