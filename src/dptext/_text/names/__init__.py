"""Which tokens are personal names."""
