"""The Discord bot. Only `bot.py` knows discord.py; the rest decide what is said, and to whom."""
