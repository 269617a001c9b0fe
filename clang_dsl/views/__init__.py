"""Pictures: each view turns a clustering into a panel, which `page` makes a scene."""
