"""The public Python API: it wires the parts together."""
