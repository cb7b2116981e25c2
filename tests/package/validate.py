"""Holds YAML files to a JSON Schema. Prints `FILE: ok`, or `FILE: PLACE: MESSAGE`, for each."""

import json
import sys
from pathlib import Path

import yaml
from jsonschema import Draft7Validator

schema = json.loads(Path(sys.argv[1]).read_text())
Draft7Validator.check_schema(schema)
validator = Draft7Validator(schema)
for path in sys.argv[2:]:
    error = next(validator.iter_errors(yaml.load(Path(path).read_bytes(), yaml.CSafeLoader)), None)
    place = ".".join(map(str, error.absolute_path)) if error else ""
    print(f"{path}: {place}: {error.message[:200]}" if error else f"{path}: ok")
