"""The player's side of the screen. Nothing in here can import the GM's state."""

from guiser.player.notice import Notice
from guiser.player.view import Message, Offer, View, Wearing, view

__all__ = ["Message", "Notice", "Offer", "View", "Wearing", "view"]
