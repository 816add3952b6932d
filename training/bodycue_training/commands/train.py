def train() -> None:
    """train."""
