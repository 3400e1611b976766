"""What a client has not sent, as far as the documents that it did send can show."""
