"""Constants of "Why Adam Can Beat SGD"."""
