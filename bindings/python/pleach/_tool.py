"""The base class of tools."""

from ._native import Canvas, Context
from ._records import Signal


class Tool:
    """An overlay or a tool of your own, for `View.add_tool`. Override either method, or both.

    An exception is raised by the call of the view that has caused the callback.
    """

    def draw(self, canvas: Canvas) -> None:
        """Draws the overlay anew for each frame."""

    def handle(self, signal: Signal, context: Context) -> bool | None:
        """Gets input before the built-in tools, navigation and selection. Return True to claim it.

        Claiming a press captures the pointer until its release. An exception rolls back the transaction that the tool has open.
        """
        return False
