"""Compiled scoring of frozen models."""
