"""What run_cases.py asks of a host."""

from typing import Any, Optional

Case = dict[str, Any]

# The dtype and the shape of each result; None for one that is no tensor.
Specs = list[Optional[tuple[str, list[int]]]]


class Skipped(Exception):
    """The host cannot tell whether the call is valid."""


class Failed(Exception):
    """The host refuses the call."""


def plain_value(attr: Case) -> Any:
    """A number that JSON cannot hold comes as text, or as its two parts."""

    def one(value: Any) -> Any:
        if isinstance(value, dict):
            return complex(value["real"], value["imag"])
        is_real = attr["kind"] == "real" or (attr["kind"] == "number" and isinstance(value, str))
        return float(value) if is_real else value

    value = attr["value"]
    return [one(item) for item in value] if isinstance(value, list) else one(value)
