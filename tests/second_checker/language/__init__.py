"""The claim language: text becomes a syntax tree, and that a term with a checked shape.

Terms are interned, and bound variables are de Bruijn indices, so two terms are the same up to the
names of bound variables exactly when they are one object. A binder is opened at a variable that no
text can name, which rules out capture.
"""
