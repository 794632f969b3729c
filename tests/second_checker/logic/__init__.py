"""What is plain from the facts of a scope: normal forms, signs, definedness and what is known."""
