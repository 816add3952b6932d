"""Models, taught actions, and the Recognizer that turns frames into events."""

from bodycue.recognition.library import ActionLibrary
from bodycue.recognition.model import Model, load_model, shipped_models
from bodycue.recognition.recognizer import Recognizer
from bodycue.recognition.summary import Summary, summarize
from bodycue.recognition.templates import Taught

__all__ = ["ActionLibrary", "Model", "Recognizer", "Summary", "Taught", "load_model", "shipped_models", "summarize"]
