"""Speed, load and endurance. `python -m benchmarks DATA_FOLDER` runs them all; see docs/performance.md."""

import bodycue  # noqa: F401  (first, because it turns off ONNX Runtime's telemetry)
