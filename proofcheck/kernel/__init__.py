"""The trusted core: it reads a statement and replays evidence. Standard library only."""
