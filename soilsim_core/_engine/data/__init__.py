"""All that a simulator holds: columns of pockets, bodies, contacts and the world."""
