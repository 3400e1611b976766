"""Running an `Inbox` somewhere: as a service, from an MCP client's settings, or as the demo."""
