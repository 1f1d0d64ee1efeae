"""Generate typed ops and keys, from our tables or from `REG_OP` headers."""
