"""Inequalities and identities with exp, log and variable exponents."""
