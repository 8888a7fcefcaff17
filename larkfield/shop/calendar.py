"""The shop's days. Dates are computed here, never by a model and never from the clock."""

from datetime import date, timedelta

from pydantic import BaseModel

from larkfield.cells import Day

DAYS_TO_DELIVER = 5  # business days


class Calendar(BaseModel, frozen=True):
    today: Day
    holidays: frozenset[Day] = frozenset()

    def is_business_day(self, day: date) -> bool:
        return day.weekday() < 5 and day not in self.holidays

    def due_on(self, shipped_on: date) -> date:
        day, left = shipped_on, DAYS_TO_DELIVER
        while left:
            day += timedelta(days=1)
            left -= self.is_business_day(day)
        return day

    def days_since(self, day: date) -> int:
        return (self.today - day).days

    def business_days_since(self, day: date) -> int:
        """The business days after this one, up to and including today."""
        later = (day + timedelta(days=n + 1) for n in range(self.days_since(day)))
        return sum(map(self.is_business_day, later))
