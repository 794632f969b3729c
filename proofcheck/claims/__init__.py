"""Reads `.claims` files."""
