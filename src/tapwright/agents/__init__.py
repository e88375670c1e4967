"""The Observer, the Verifier and the Reflector: roles round the Planner and the Executor."""
