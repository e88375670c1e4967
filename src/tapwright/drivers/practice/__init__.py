"""The practice phone: a small simulated Android phone, and the driver for it."""
