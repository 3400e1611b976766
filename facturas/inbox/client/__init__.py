"""What a client's screens need beyond `Inbox`. It is internal, so it is free to change."""
