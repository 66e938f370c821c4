"""The GM's side of the screen: state, the commands that change it, and the one way out to players."""
