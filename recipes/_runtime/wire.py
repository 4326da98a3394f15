from recipes._runtime.text import MAX_CHARACTERS, length

__all__ = ["MAX_CHARACTERS", "length"]
