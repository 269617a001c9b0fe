"""Pictures: each view turns a clustering into a scene."""
