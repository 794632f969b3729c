"""The bundled papers: each is a folder of claim files."""
