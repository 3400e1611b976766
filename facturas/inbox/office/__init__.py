"""What the page needs to know of the office as a whole. It is internal, so it is free to change."""
