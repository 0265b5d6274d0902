"""What every part of the core needs: checking arguments, optional libraries, files and memory."""
