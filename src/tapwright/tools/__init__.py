"""Each action, defined once. The YAML schema and the model's schema derive from these."""
