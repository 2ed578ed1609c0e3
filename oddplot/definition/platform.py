"""How observers arrive from a crowd or survey platform, and how they return to it."""

from oddplot.spec import Spec


class Platform(Spec):
    """The `platform` part of a definition."""
