"""Offline training and evaluation. The only package that imports torch or scikit-learn."""

import bodycue  # noqa: F401  (first, because it turns off ONNX Runtime's telemetry)
