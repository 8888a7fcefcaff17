"""Dates and numbers as spreadsheets spell them. One that could mean two things is refused."""

import re
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, Field

TIME_OF_DAY = re.compile(
    r"(?i)[T ]\d\d?:\d\d(:\d\d(\.\d+)?)?\s?([AP]M)?\s?(Z|UTC|GMT|[+-]\d\d:?\d\d)?$"
)
DATE_FORMS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
AMOUNT = re.compile(r"(\d+|\d{1,3}(?:[,.'\s]\d{3})+(?=[.,]\d\d?$))(?:[.,](\d\d?))?")


def day_in(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    with suppress(ValueError):
        return date.fromisoformat(cell)
    parts = " ".join(re.findall(r"[^\W_]+", TIME_OF_DAY.sub("", cell)))
    days = set()
    for form in DATE_FORMS:
        with suppress(ValueError):
            days.add(datetime.strptime(parts, form).date())
    if len(days) != 1:
        cause = "this date could be read two ways" if days else "this is not a full date"
        raise ValueError(f"{cause}. Write it as YYYY-MM-DD")
    return days.pop()


def amount_in(cell: str) -> Decimal:
    found = AMOUNT.fullmatch(cell.strip("$ \xa0"))
    if not found:
        raise ValueError("write an amount in dollars and cents, such as 1234.50")
    dollars, cents = re.sub(r"\D", "", found[1]), found[2] or ""
    return Decimal(f"{dollars}.{cents:0<2}")


def count_in(cell: str) -> str:
    if re.fullmatch(r"\d+[.,]\d{3}", cell):
        raise ValueError("this number could be read two ways. Write it with digits alone")
    return cell


Count = Annotated[int, Field(ge=0, le=10**9), BeforeValidator(count_in)]
Day = Annotated[date, Field(ge=date(1970, 1, 1), lt=date(2200, 1, 1)), BeforeValidator(day_in)]
Amount = Annotated[Decimal, Field(max_digits=12), BeforeValidator(amount_in)]
