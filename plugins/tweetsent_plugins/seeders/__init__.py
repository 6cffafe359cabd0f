"""Seeders."""
