"""The compiled engine. Lengths are in cells and heights in quanta; only `engine` knows metres."""
