"""Every built-in word of the pictures goes through here."""

from typing import Any

from gdviz.wording.japanese import JAPANESE

LANGUAGES: dict[str, dict[str, str]] = {"en": {}, "ja": JAPANESE}


class Words:
    """`say("{n} rows", n=150)`: the English text is the key, and whole numbers get thousands separators."""

    def __init__(self, lang: str) -> None:
        self._phrases = LANGUAGES[lang]

    def __call__(self, phrase: str, /, **values: Any) -> str:
        filled = {key: f"{value:,}" if isinstance(value, int) else value for key, value in values.items()}
        translated = self._phrases.get(phrase, phrase)
        return translated.format(**filled) if filled else translated
