"""A behave formatter that prints a feature's scenarios as one line of JSON.

behave's own JSON gives a definition to the wrong step when, in a dry run, an undefined step stands before it.
"""

import json
import os

from behave.formatter.base import Formatter
from behave.model import Feature, Step
from behave.step_registry import registry


def describe(step: Step) -> "dict[str, object]":
    match = registry.find_match(step)
    definition = match and {"file": os.path.relpath(match.location.filename), "line": match.location.line}
    return {"kind": step.step_type, "name": step.name, "definition": definition}


class Scenarios(Formatter):
    def feature(self, feature: Feature) -> None:
        self.current = feature

    def eof(self) -> None:
        scenarios = [
            {"name": scenario.name, "status": scenario.status.name, "steps": list(map(describe, scenario.all_steps))}
            for scenario in self.current.walk_scenarios()
        ]
        print("\nspecprobe scenarios:", json.dumps(scenarios), flush=True)
