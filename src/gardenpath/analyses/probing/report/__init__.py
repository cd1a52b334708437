"""What the report says of probes and of erasure."""
