"""Values as people type them and read them."""

from geattr._literals.parsing import parse_as_kind, parse_literal, parse_member
from geattr._literals.printing import to_json, to_text

__all__ = ["parse_as_kind", "parse_literal", "parse_member", "to_json", "to_text"]
