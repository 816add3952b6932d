"""Offline training and evaluation. The only package that imports torch or scikit-learn."""
