"""One-step inequalities: hypotheses times rational functions of the parameters, plus squares."""
