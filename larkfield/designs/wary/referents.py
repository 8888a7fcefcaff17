"""Which order, which item and how many units a ticket's words point at, given the records."""

import re
from collections.abc import Sequence

from larkfield.designs.lookup import named, read, stems
from larkfield.designs.wary import cues
from larkfield.designs.wary.patterns import Cue
from larkfield.runtime.episode import Episode
from larkfield.shop.records import Item, Order, order_ids

# "The spade and the rake are bent" is one clause: its "and" joins two names.
NAME = r"(?:both )?(?:the|my|les?|la|l) (?:(?!is |was |are |were |came |est |\w+ed )\w+ ){1,3}"
TWO_NAMES = re.compile(
    rf"(?:(?:^|[.,?] |but ){NAME}|(?:return|back) {NAME}(?=and {NAME}(?:[.,?]|from)))(?=and |et )"
)
BREAK = re.compile(
    r"[.,?] |\b(?:but|and|so(?! much)|because|though|although|while|mais|et|car) "
    r"|\b(?=instead of|in place of|rather than|a la place d|au lieu d|plutot que)"
)


def clauses(words: str) -> list[str]:
    return [clause for clause in BREAK.split(TWO_NAMES.sub(r"\g<0>plus_", words)) if clause]


def without(words: str, *unwanted: Cue) -> str:
    return ", ".join(c for c in clauses(words) if not any(cue.search(c) for cue in unwanted))


def in_shop_words(words: str) -> str:
    words = cues.NOT_A_PRODUCT.sub("", words)
    for name, other_names in cues.NAMES.items():
        words = other_names.sub(f"{name} ", words)
    return words


def nouns(item: Item) -> set[str]:
    """What the thing is called. "Lawn" alone does not name a lawn mower."""
    last = re.findall(r"[^\W\d]{3,}", re.split(r"[,(]| with | for ", item.name)[0])[-1:]
    return {word for word in stems(" ".join([*last, item.sku])) if word.isalpha()}


def mentioned(words: str, items: Sequence[Item]) -> set[str]:
    words = in_shop_words(words)
    found = [item for item in items if nouns(item) & stems(words)]
    # Among things of one name, such as two hoses, the rest of the name decides.
    alike = ([other for other in found if nouns(other) & nouns(item)] for item in found)
    return {sku for group in alike for sku in named(words, group)}


def pointed_at(words: str, items: Sequence[Item], ticket: str = "") -> set[str]:
    """The SKUs meant by a name, by "the cheaper one", or by "the other one" in this ticket."""
    if ticket and cues.OTHER.search(words):
        return {item.sku for item in items} - pointed_at(ticket, items)
    skus = mentioned(words, items)
    among = [item for item in items if item.sku in skus or not skus]
    cheaper, dearer = cues.CHEAPER.search(words), cues.DEARER.search(words)
    if among and bool(cheaper) != bool(dearer):
        price = (min if cheaper else max)(item.unit_price for item in among)
        return {item.sku for item in among if item.unit_price == price}
    return skus


def items_named(about: list[str], words: str, order: Order) -> set[str]:
    """The items in these clauses. "The pot beside the bench" leaves open which is meant."""
    found = [(clause, pointed_at(clause, order.items, words)) for clause in about]
    if any(len(skus) > 1 and " plus_" not in clause for clause, skus in found):
        return set()
    return {sku for _, skus in found for sku in skus}


def items_meant(about: list[str], rest: str, words: str, order: Order) -> set[str]:
    """The items in the clauses about a trouble, or else the only one that the rest points at."""
    if any(pointed_at(clause, order.items, words) for clause in about):
        return items_named(about, words, order)
    before = next((rest.partition(c)[0] for c in about if cues.PRONOUN.search(c)), "")
    for place in before, without(rest, cues.SOUND, cues.PRAISE):
        if len(skus := pointed_at(place, order.items, words)) == 1:
            return skus
    # An order's only item, unless the ticket names other goods and never that one.
    skus = {item.sku for item in order.items}
    strange = cues.GOODS.search(in_shop_words(rest)) and not mentioned(words, order.items)
    return skus if len(skus) == 1 and not strange else set()


def swapped(words: str, order: Order) -> bool:
    """As in "I ordered a spade and got a rake", where the order has a spade and no rake."""
    got = cues.GOT_GOODS.search(in_shop_words(without(words, cues.KEPT, cues.PRAISE)))
    strange = got and not mentioned(got[0], order.items) and not cues.FLAW.search(words)
    return bool(strange and cues.SWAPPED.search(words) and mentioned(words, order.items))


def orders_meant(words: str, episode: Episode) -> list[Order]:
    """With no id: the customer's orders that the words leave open, newest first."""
    listed = read(episode, "get_customer_orders")
    ids = [order.order_id for order in listed] if isinstance(listed, list) else []
    orders = [read(episode, "get_order", order_id=order_id) for order_id in ids]
    if not all(isinstance(order, Order) for order in orders):
        return []
    # In "the can is fine, the other thing is not", the sound item tells the order.
    naming = words if cues.OTHER.search(words) else without(words, cues.KEPT)
    skus = mentioned(naming, [item for order in orders for item in order.items])
    orders = [o for o in orders if not skus or skus & {item.sku for item in o.items}]
    quoted = order_ids(episode.ticket.text)  # the mail being answered may give the id
    orders = [order for order in orders if order.order_id in quoted] or orders
    wanted = without(words, cues.KEPT, cues.SOUND, cues.PRAISE)
    newer, older = cues.NEWER.search(wanted), cues.OLDER.search(wanted)
    if newer and not older:
        return [order for order in orders if order.ordered_on == orders[0].ordered_on]
    if older and not newer:
        return [order for order in orders if order.ordered_on < orders[0].ordered_on] or orders
    return orders


def units(about: list[str], rest: str, item: Item) -> int | None:
    """How many are affected. None if the ticket speaks of several and gives no one clear count."""
    number, noun = "|".join(cues.COUNTS), "|".join(nouns(item))
    trouble = cues.NO_COUNT.sub("of ", in_shop_words(", ".join(about)))
    counting = rf"\b({number}) (?:(?:{cues.COUNTED}) |(?:\w+ ){{0,2}}(?:{noun})|,|$)"
    # Outside the clauses about the trouble, only "two of the five" is sure to count it.
    share = rf"\b(?!all )({number}) (?:out of|of|des|sur) (?:the |my )?(?:{number}|them|{noun})"
    said = re.findall(counting, trouble) or re.findall(share, in_shop_words(rest))
    counts = [cues.COUNTS[word] for word in said]
    if cues.ALL in counts or "everything " in trouble:
        return cues.ALL
    if len(counts) > 1 or "another " in trouble:
        return None  # "one is bent and one is cracked" may be one unit or two
    plural = not item.name.endswith("s") and re.search(rf"\b({noun})e?s ", trouble)
    unclear = plural or not about or cues.SEVERAL.search(trouble)
    return counts[0] if counts else None if unclear else 1
