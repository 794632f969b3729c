"""Float points that meet hypotheses, and the values of terms there. Nothing here is trusted."""
