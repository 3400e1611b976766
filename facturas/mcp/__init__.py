"""The MCP server: a thin face over the inbox."""
