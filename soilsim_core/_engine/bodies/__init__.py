"""Put a body's steel on the columns, and carry its load along."""
