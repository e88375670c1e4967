"""Workflows: steps, branches and waits, checkpointed so that a run can be resumed."""
