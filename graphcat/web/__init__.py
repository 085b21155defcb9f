"""What is seen in a web browser."""
