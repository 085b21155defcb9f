"""The jobs behind the commands. Each joins readers, methods and the store."""
