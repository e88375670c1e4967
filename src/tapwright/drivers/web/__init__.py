"""Chromium as a phone."""
