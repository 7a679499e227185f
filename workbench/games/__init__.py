"""The games that come with the workbench. Each folder names its rules class `RULES`."""
