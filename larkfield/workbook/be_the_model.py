"""The learner takes the model's seat in the real agent loop.

Each click adds one answer to a script, and the loop runs again from the start. Where the script
ends, the loop's next request is the learner's to answer.
"""

from itertools import count, starmap

import ipywidgets

from larkfield.measure.bench import Bench
from larkfield.measure.markup import prose
from larkfield.models.chat import Answer, Scripted, calls
from larkfield.runtime.schema import schema_of
from larkfield.runtime.trace import Asked, Rejected
from larkfield.workbook.widgets import Form, View, button, fill, frame, menu, parts_of, row, views


class BeTheModel(View):
    def __init__(self, bench: Bench, task_id: str) -> None:
        self.bench, self.task = bench, bench.task(task_id)
        tools = {tool.name: tool for tool in bench.desk.agent_tools}
        self.tool = menu("Your next call", tools, bench.desk.agent_tools[0], "320px")
        self.tool.observe(lambda _: self.new_form(), "value")
        self.send = button("Send", lambda: self.play([*self.script, self.answer()]), primary=True)
        self.again = button("Start again", lambda: self.play([]))
        self.steps, self.request, self.slot = (ipywidgets.VBox() for _ in range(3))
        self.news = ipywidgets.HTML()
        whole = ipywidgets.Accordion([self.request], titles=["The whole request"])
        self.controls = ipywidgets.VBox([whole, self.tool, self.slot])
        self.new_form()
        self.play([])
        ticket = views.ticket(self.task.ticket)
        known = ipywidgets.HTML(ticket + views.policy(bench.desk))
        widget = frame(known, self.steps, self.news, self.controls, row(self.send, self.again))
        page = f"{ticket}<p>In JupyterLab, you answer this ticket in the model's place.</p>"
        super().__init__("Be the model", page, widget)

    def new_form(self) -> None:
        self.form = Form(schema_of(self.tool.value.arguments))
        self.slot.children = [ipywidgets.HTML(prose(self.tool.value.description)), self.form.widget]

    def answer(self) -> Answer:
        return calls(self.tool.value.name, **self.form.values())

    def play(self, script: list[Answer]) -> None:
        self.script: list[Answer] = script
        self.run = run = self.bench.run(self.task, "agent", Scripted(script, name="you"))
        # The learner's own answers need no line of their own: each shows as the step it caused.
        events = [event for event in run.events if not isinstance(event, Asked)]
        fill(self.steps, [*map(views.step, count(1), events)])
        your_turn = run.stop == "no_recording"
        self.send.disabled = not your_turn
        self.controls.layout.display = None if your_turn else "none"
        if your_turn:
            request, mistakes = run.unanswered[0], sum(isinstance(e, Rejected) for e in events)
            self.news.value = views.your_turn(request, len(script) + 1, mistakes, self.bench.limits)
            fill(self.request, [*starmap(views.part, parts_of(request))])
        else:
            self.news.value = views.judged(self.bench.score(run))
