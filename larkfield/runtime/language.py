"""Tell English from French from anything else, by counting each language's commonest words."""

import re
from typing import Literal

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


def language_of(text: str) -> Language:
    words = re.findall(r"[^\W\d_]+", text.lower())
    if sum(word > "\u0250" for word in words) > len(words) / 2:  # mostly not in Latin letters
        return "other"
    # A tie goes to the first, so a short ticket with no common word is English.
    return max(WORDS, key=lambda language: sum(word in WORDS[language] for word in words))
