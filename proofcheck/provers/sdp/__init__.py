"""Exact solutions of semidefinite and linear programs."""

from .problem import Block, Solution, Vector
from .search import solve

__all__ = ["Block", "Solution", "Vector", "solve"]
