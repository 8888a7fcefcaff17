"""What a customer sent, and in which language. A design gets this and never sees a label."""

import re
from dataclasses import dataclass
from typing import Literal

IMAGE = re.compile(r"(?i)\.(avif|bmp|gif|hei[cf]|jpe?g|png|tiff?|webp)(\?.*)?$")  # or a link to one


@dataclass(frozen=True)
class Ticket:
    task_id: str
    customer_id: str
    text: str
    attachments: tuple[str, ...] = ()

    @property
    def has_photo(self) -> bool:
        return any(map(IMAGE.search, self.attachments))

    def __str__(self) -> str:
        """The ticket as a model reads it."""
        attached = ", ".join(self.attachments) or "none"
        return f"Customer: {self.customer_id}\nAttachments: {attached}\n\n{self.text}"


Language = Literal["en", "fr", "other"]

COMMON: dict[Language, str] = {
    "en": "the and is it my you your to of for have has not with this that we i please order",
    "fr": "le les et est je j vous votre nous pas ne une du pour avec mon ma bonjour merci "
    "commande qui dans été ai c ça où",
    # German, Spanish, Italian, Dutch and Portuguese
    "other": "ich und ist nicht der das meine bitte bestellung wo el los una pero por con mi "
    "hola gracias pedido está che non sono della grazie ordine mio het een ik niet mijn "
    "não meu uma obrigado",
}
WORDS = {language: set(words.split()) for language, words in COMMON.items()}
WORD = re.compile(r"[^\W\d_]+")


def language_of(text: str) -> Language:
    """Tell English from French from anything else, by each language's commonest words."""
    words = WORD.findall(text.lower())
    if not text.isascii() and sum(word > "\u0250" for word in words) > len(words) / 2:
        return "other"  # mostly not in Latin letters
    # A tie goes to the first, so a short ticket with no common word is English.
    return max(WORDS, key=lambda language: sum(map(WORDS[language].__contains__, words)))
