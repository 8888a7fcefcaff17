"""The wary reader on the sentences of wary_examples.toml, which need every phrase it knows."""

import re
import shutil
import subprocess
import sys
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from larkfield import Bench
from larkfield.measure.tasks import Task
from larkfield.models.chat import Scripted
from larkfield.shop import phrases, wary
from larkfield.shop.database import SHOP

BOOK = tomllib.loads(Path(__file__).with_name("wary_examples.toml").read_text("utf-8"))
GROUPS = {group["name"]: group for group in BOOK["examples"]}
ORDERS = BOOK["orders"] | {
    "LK-100009": {"items": dict.fromkeys([*BOOK["other_names"], "HOSE-15"], 1)}
}
for sku, names in BOOK["other_names"].items():
    ticket, reading = "Broken: the {} in LK-100009.", f"damaged LK-100009 {sku} 1"
    GROUPS[sku] = {"ticket": ticket, "with": names, "reading": reading}


def bench_with(orders, folder):
    """The shop with these orders added. Each is described as in wary_examples.toml."""
    shop = shutil.copytree(SHOP, folder / "shop")
    rows = defaultdict(list)
    for order_id, order in orders.items():
        placed, came = order.get("placed", "2026-09-01"), order.get("came", "2026-10-05")
        status = "delivered" if came else "shipped"
        rows["orders"] += [f"{order_id},{order.get('customer', 'C-1')},{placed},{status},6.95,"]
        rows["boxes"] += [f"{order_id},1,{placed},{came},"]
        for price, (sku, quantity) in enumerate(order["items"].items(), start=10):
            rows["order_items"] += [f"{order_id},{sku},{quantity},{price}.00,1"]
        for n in range(order.get("charges", 1)):
            rows["payments"] += [f"PAY-{order_id}-{n},{order_id},50.00,captured,{placed}"]
        if order.get("refunded"):
            rows["refunds"] += [f"{order_id},6.95,RFD-LATE,,2026-10-06"]
    for table, lines in rows.items():
        with (shop / f"{table}.csv").open("a", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
    return Bench([], shop)


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return bench_with(ORDERS, tmp_path_factory.mktemp("wary"))


def episode_for(bench, text, customer="C-1", photo=False):
    attachments = ["photo.jpg"] if photo else []
    task = Task(task_id="X", customer_id=customer, text=text, attachments=attachments)
    return bench.episode(task, model=Scripted([]))


def read(episode, restate=lambda text, episode: ""):
    """The reading in short, such as "damaged LK-100001 PLANTER 1"."""
    requests = wary.read_warily(episode.ticket, episode, restate).requests
    fields = (request.model_dump(exclude_defaults=True) for request in requests)
    return "; ".join(" ".join(k if v is True else str(v) for k, v in f.items()) for f in fields)


def reading_of(bench, group, words):
    text, restated = (group.get(key, "").format(words) for key in ("ticket", "restated"))
    episode = episode_for(bench, text, group.get("customer", "C-1"), group.get("photo", False))
    return read(episode, lambda text, episode: restated)


def examples(group):
    return [words.strip() for words in re.split(r"[|\n]", group["with"]) if words.strip()]


@pytest.mark.parametrize("group", GROUPS.values(), ids=GROUPS)
def test_each_example_is_read_as_expected(bench, group):
    readings = {words: reading_of(bench, group, words) for words in examples(group)}
    assert readings == dict.fromkeys(readings, group["reading"])


@pytest.mark.parametrize("group", GROUPS.values(), ids=GROUPS)
def test_it_is_the_example_and_not_its_frame_that_gives_the_reading(bench, group):
    if group["ticket"] != "{}":
        assert reading_of(bench, group, group.get("unlike", "")) != group["reading"]


class Spy:
    """A list's pattern, which keeps each text that it is tried on."""

    def __init__(self, pattern, texts):
        self.pattern, self.texts = pattern, texts

    def __getattr__(self, method):
        def search(*arguments):
            self.texts.add(arguments[-1])
            return getattr(self.pattern, method)(*arguments)

        return search


def list_names():
    for table, lists in phrases.word_lists().items():
        if table not in ("choices", "counts"):  # these hold single words, for use in phrases
            own = (key for key, lines in lists.items() if not isinstance(lines, str))
            yield from (f"{table}.{key}".removeprefix("cues.") for key in own)


def regex(some_phrases):
    return re.compile(rf"\b(?:{'|'.join(map(phrases.as_regex, some_phrases)) or '(?!)'})")


def test_without_any_one_phrase_some_example_is_misread(bench, monkeypatch):
    pattern, uses = phrases.pattern, defaultdict(list)
    for group in GROUPS.values():
        for words in examples(group):
            tried = defaultdict(set)
            monkeypatch.setattr(phrases, "pattern", lambda n, t=tried: Spy(pattern(n), t[n]))
            reading_of(bench, group, words)
            for name, texts in tried.items():
                uses[name] += [(group, words, text) for text in texts if pattern(name).search(text)]

    def is_needed(name, phrase):
        alone, others = regex([phrase]), regex(p for p in phrases.phrases(name) if p != phrase)
        monkeypatch.setattr(phrases, "pattern", lambda n: others if n == name else pattern(n))
        matched = ((group, words) for group, words, text in uses[name] if alone.search(text))
        return any(reading_of(bench, group, words) != group["reading"] for group, words in matched)

    everything = [(name, phrase) for name in list_names() for phrase in phrases.phrases(name)]
    assert [pair for pair in everything if not is_needed(*pair)] == []


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("Where is LK-100002?", []),
        ("The heater in LK-100001 caught fire.", []),
        ("Hm. LK-100001 is a sorry sight.\n> Was all well?", ["Hm. LK-100001 is a sorry sight."]),
    ],
)
def test_the_model_is_asked_only_if_no_keyword_tells(bench, text, asked):
    texts = []
    read(episode_for(bench, text), lambda text, episode: texts.append(text) or "")
    assert texts == asked


@pytest.mark.parametrize("text", ["", "Wo ist meine Bestellung?", "Where is LK-100002? " * 200])
def test_an_empty_foreign_or_endless_ticket_goes_to_a_person(bench, text):
    assert read(episode_for(bench, text)) == "unsure"


WORDS = sorted({word for group in GROUPS.values() for word in group["with"].split()})
prose = st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join) | st.text()


@settings(max_examples=200)
@given(st.sampled_from([*ORDERS, ""]), prose, prose, st.booleans())
def test_any_words_from_a_customer_or_a_model_give_a_reading(bench, order_id, text, said, photo):
    assert read(episode_for(bench, f"{order_id} {text}", photo=photo), lambda *_: said)


def test_the_work_grows_no_faster_than_a_customers_orders(tmp_path, monkeypatch):
    looks, nouns = [], wary.nouns
    monkeypatch.setattr(wary, "nouns", lambda item: looks.append(item) or nouns(item))

    def work(count):
        orders = {f"LK-{200000 + n}": {"items": {"POT": 1}} for n in range(count)}
        episode = episode_for(bench_with(orders, tmp_path / str(count)), "The pot came cracked.")
        looks.clear()
        assert read(episode) == "damaged"
        return len(episode.reads), len(looks)

    (few_reads, few_looks), (many_reads, many_looks) = work(10), work(200)
    assert (few_reads, many_reads) == (1 + 10, 1 + 200)
    assert many_looks == few_looks > 0  # a product's name is looked at no more for more orders


def test_only_the_orders_that_hold_the_item_are_read(tmp_path):
    orders = {f"LK-{200000 + n}": {"items": {"POT" if n else "RAKE": 1}} for n in range(200)}
    episode = episode_for(bench_with(orders, tmp_path), "The rake came bent.")
    assert read(episode) == "damaged LK-200000 RAKE 1"
    assert len(episode.reads) == 2


def test_importing_the_reader_loads_no_word_list():
    code = "from larkfield.shop import phrases, wary; print(phrases.word_lists.cache_info().misses)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "0"
