"""Things to time against: a slow server, and a shop many times Larkfield's size."""

import json
import re
import shutil
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd

from larkfield import assistant, user
from larkfield.defaults import TASKS
from larkfield.shop.database import SHOP

HAND_OVER = {"why": "", "rule": "", "outcome": "hand_to_person", "actions": [], "reply": ""}
PROPOSE = {"name": "propose", "arguments": json.dumps(HAND_OVER)}
READ = {"name": "get_customer_orders", "arguments": "{}"}


class Slow(BaseHTTPRequestHandler):
    """A model named "2-..." reads first, as a real agent does. Any other proposes at once."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reads = body["model"].startswith("2-") and body["messages"][-1]["role"] == "user"
        message = {"tool_calls": [{"id": "1", "function": READ if reads else PROPOSE}]}
        time.sleep(0.2)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def slow_server():
    with Server(("127.0.0.1", 0), Slow) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def enlarged(folder, times):
    """The shop and the 70 tasks, this many times over. Each copy has ids of its own."""
    shutil.copytree(SHOP, folder)
    orders = {}

    def copy(text, n):
        def order_id(found):
            return f"LK-{orders.setdefault((n, found[1]), 100_000 + len(orders))}"

        text = re.sub(r"(?i)\bLK[ -]?(\d{6})\b", order_id, text)
        return re.sub(r"\b(C|T|PAY)-\d+", rf"\g<0>-{n}", text)

    for path in folder.glob("*.csv"):
        if path.name != "products.csv":
            header, rows = path.read_text("utf-8").split("\n", 1)
            path.write_text(f"{header}\n" + "".join(copy(rows, n) for n in range(times)), "utf-8")
    tasks = "".join(copy(TASKS.read_text("utf-8"), n) for n in range(times))
    (folder / "tasks.jsonl").write_text(tasks, "utf-8")
    return folder


def as_an_export(shop):
    """Its tickets with no labels, as Zendesk would save them."""
    tasks = pd.read_json(shop / "tasks.jsonl", lines=True)
    names = {"task_id": "Id", "customer_id": "Requester", "text": "Description"}
    tasks[[*names]].rename(columns=names).to_excel(shop / "export.xlsx", index=False)
    return shop / "export.xlsx"


def as_logs(shop):
    """A made-up chat log for each of its tickets."""
    tasks = pd.read_json(shop / "tasks.jsonl", lines=True)
    asks = {"role": "assistant", "tool_calls": [{"id": "1", "function": READ}]}
    step = [asks, {"role": "tool", "tool_call_id": "1", "content": "[]"}]
    chats = [[user(text), *step * 4, assistant("Thank you.")] for text in tasks["text"]]
    logs = pd.DataFrame({"id": tasks["task_id"], "messages": chats})
    logs.to_json(shop / "logs.jsonl", orient="records", lines=True)
    return shop / "logs.jsonl"
