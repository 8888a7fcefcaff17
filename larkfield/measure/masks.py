"""Hide the personal details that a pattern can find, before a report is handed on."""

import re

WHAT_IS_MASKED = (
    "E-mail addresses are masked, and so are phone and card numbers: any run of seven or more "
    "digits. Names, postal addresses, ticket and order ids, and whatever else people wrote are "
    "not masked. Read this before you pass it on."
)
# The first group is what merely looks like a long number: a date, an amount or an order id.
DETAILS = re.compile(
    r"""(?P<email>[\w.+'%-]{1,64}@[\w-]+(?:\.[\w-]+)+)
      | (?P<kept>\b(?:19|20)\d\d-[01]\d-[0-3]\d\b(?!-\d) | \b\d{1,6}\.\d\d\b(?![.\d]?\d)
          | \b\d\d?/\d\d?/20\d\d\b(?![/-]\d) | \b[A-Za-z]{1,4}-\d{5,6}\b(?![ /-]\d{3}))
      | \+?\(?\d(?:[\s.()/_\-\u200b\u2010-\u2015\u2022\u2212]{0,5}\d){6,}""",
    re.VERBOSE,
)


def masked(text: str) -> str:
    return DETAILS.sub(lambda m: m["kept"] or ("[e-mail]" if m["email"] else "[number]"), text)
