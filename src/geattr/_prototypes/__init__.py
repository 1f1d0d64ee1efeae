"""What op prototypes and well-known keys say about an attribute."""

from geattr._prototypes.lookup import (
    attribute_value,
    declared_attribute,
    known_key,
    known_value_type,
    meant_data_type,
    prototype_of,
    prototypes_in,
    view_class,
)

__all__ = [
    "attribute_value",
    "declared_attribute",
    "known_key",
    "known_value_type",
    "meant_data_type",
    "prototype_of",
    "prototypes_in",
    "view_class",
]
