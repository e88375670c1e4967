"""Apps that other people wrote, to test and time against. Each has a truth apart from its screen."""


class Unavailable(Exception):
    """A program or download that a testbed needs cannot be had. The message gives the remedy."""
