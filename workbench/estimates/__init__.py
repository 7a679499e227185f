"""Metrics, their intervals and their charts, on plain polars frames.

Import from the modules: this file stays empty so that `display` loads without polars or altair.
"""
