"""The notebook widgets: the table and the tuner."""
