"""What a customer sent. A design gets this and never sees a label."""

from dataclasses import dataclass

IMAGES = (
    ".avif",
    ".bmp",
    ".gif",
    ".heic",
    ".heif",
    ".jpeg",
    ".jpg",
    ".png",
    ".tif",
    ".tiff",
    ".webp",
)


@dataclass(frozen=True)
class Ticket:
    task_id: str
    customer_id: str
    text: str
    attachments: tuple[str, ...] = ()

    @property
    def has_photo(self) -> bool:
        return any(name.lower().endswith(IMAGES) for name in self.attachments)

    def __str__(self) -> str:
        """The ticket as a model reads it."""
        attached = ", ".join(self.attachments) or "none"
        return f"Customer: {self.customer_id}\nAttachments: {attached}\n\n{self.text}"
