"""Exact solutions of semidefinite and linear programs."""

from .facial_reduction import solve
from .problem import Block, Solution, Vector

__all__ = ["Block", "Solution", "Vector", "solve"]
