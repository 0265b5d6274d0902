"""The compiled engine. Lengths are in cells and heights in quanta; `engine` converts from metres."""
