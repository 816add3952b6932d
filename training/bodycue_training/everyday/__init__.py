"""The recipe of the shipped `everyday` model, and the measures on its card."""
