"""What Guiser says to people, as pages that any front end can draw. No markup is ever mixed into the text."""
