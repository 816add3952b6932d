"""Offline training and evaluation. The only package that imports torch or scikit-learn."""

import os

import bodycue  # noqa: F401  (first, because it turns off ONNX Runtime's telemetry)

# Torch's threads otherwise spin while they wait for each other, and one busy core makes training many times slower.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
