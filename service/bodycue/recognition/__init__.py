"""Models, and the Recognizer that turns frames into events."""

from bodycue.recognition.model import Model, load_model, shipped_models
from bodycue.recognition.recognizer import Recognizer, Taught
from bodycue.recognition.summary import Summary, summarize

__all__ = ["Model", "Recognizer", "Summary", "Taught", "load_model", "shipped_models", "summarize"]
