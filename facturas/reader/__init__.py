"""Pages to readings. Pure: no clock, no disk, and no knowledge of any supplier."""
