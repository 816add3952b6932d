"""The service: HTTP and WebSocket routes, access rules, the event hub and its outputs."""
