"""The side panel that plays a lesson."""
