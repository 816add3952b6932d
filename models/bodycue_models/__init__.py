"""The shipped ONNX models, with a card and a training recipe for each."""
