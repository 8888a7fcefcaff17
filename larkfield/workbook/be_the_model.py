"""The learner takes the model's seat in the real agent loop.

Each click adds one answer to a script, and the loop runs again from the start. Where the script
ends, the loop's next request is the learner's to answer.
"""

import ipywidgets

from larkfield.measure.bench import Bench
from larkfield.measure.markup import fold, panel, pre, text
from larkfield.models.chat import Answer, Scripted, calls
from larkfield.runtime.schema import schema_of
from larkfield.workbook.form import Form
from larkfield.workbook.run_view import request_html, steps_html, ticket_html, verdict_html
from larkfield.workbook.widgets import View, button, frame, menu, row


class BeTheModel(View):
    def __init__(self, bench: Bench, task_id: str) -> None:
        self.bench, self.task = bench, bench.task(task_id)
        self.script: list[Answer] = []
        tools = {tool.name: tool for tool in bench.desk.agent_tools}
        self.tool = menu("Your next call", tools, bench.desk.agent_tools[0], "320px")
        self.send, self.again = button("Send"), button("Start again")
        self.send.button_style = "primary"
        self.so_far, self.about, self.slot = ipywidgets.HTML(), ipywidgets.HTML(), ipywidgets.VBox()
        self.controls = ipywidgets.VBox([self.tool, self.about, self.slot])
        self.tool.observe(lambda _: self.new_form(), "value")
        self.send.on_click(lambda _: self.play([*self.script, self.answer()]))
        self.again.on_click(lambda _: self.play([]))
        self.new_form()
        self.play([])
        ticket = ticket_html(self.task.ticket)
        page = (
            f"{ticket}<p>In JupyterLab, you answer this ticket's requests in the model's place.</p>"
        )
        widget = frame(
            ipywidgets.HTML(ticket), self.so_far, self.controls, row(self.send, self.again)
        )
        super().__init__(f"Be the model: {task_id}", page, widget)

    def new_form(self) -> None:
        self.form = Form(schema_of(self.tool.value.arguments))
        self.about.value = (
            f'<div style="line-height:1.5"><i>{text(self.tool.value.description)}</i></div>'
        )
        self.slot.children = [self.form.widget]

    def answer(self) -> Answer:
        return calls(self.tool.value.name, **self.form.values())

    def play(self, script: list[Answer]) -> None:
        self.script = script
        self.run = run = self.bench.run(self.task, "agent", Scripted(script, name="you"))
        your_turn = run.stop == "no_recording"
        self.send.disabled = not your_turn
        self.controls.layout.display = None if your_turn else "none"
        # The learner's own answers need no line of their own: each shows as the step it caused.
        steps = steps_html([event for event in run.events if event not in run.asks])
        if not your_turn:
            self.so_far.value = steps + verdict_html(self.bench.score(run))
            return
        request = run.unanswered[0]
        news = f"The newest message:{pre(request.messages[-1]['content'])}" if script else ""
        whole = fold("The whole request, with the policy", request_html(request))
        self.so_far.value = steps + panel(f"<b>Request {len(script) + 1}.</b> {news}{whole}")
