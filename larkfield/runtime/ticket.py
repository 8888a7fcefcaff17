"""What a customer sent. A design gets this and never sees a label."""

import re
from dataclasses import dataclass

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
