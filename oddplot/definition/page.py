"""What the observer page says and asks."""

from oddplot.spec import Spec


class Page(Spec):
    """The `page` part of a definition."""
