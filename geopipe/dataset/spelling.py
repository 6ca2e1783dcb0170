"""When two texts are the same name."""

import unicodedata


def fold(text: str) -> str:
    """What is left of a name when case, spacing and the way its accents are coded are set aside."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
