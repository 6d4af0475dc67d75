"""Parallel forms: a bank and a request in, verified forms out. docs/assembly-method.md has the method.

Import from the modules themselves. The search needs Numba, which the web process never loads.
"""
