"""The GM screen and the players' pages: server-rendered HTML, a little script, and server-sent events."""
