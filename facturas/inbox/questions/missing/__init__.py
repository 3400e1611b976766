"""What a client has not sent for a period, and a message that asks for it."""
