"""Values as people type them and read them."""

from geattr._literals.parsing import kind_named, parse_as_kind
from geattr._literals.printing import to_data, to_json, to_text
from geattr._paths import parse_member

__all__ = ["kind_named", "parse_as_kind", "parse_member", "to_data", "to_json", "to_text"]
