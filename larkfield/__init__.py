"""The Larkfield workbook: should this job be a fixed workflow, a router or an agent?

These are the public names. Each is imported when it is first used.
"""

lazy from larkfield.defaults import Bench, Desk, run, run_live
lazy from larkfield.designs.agent import (
    agent,
    agent_structured,
    structured_messages,
    until_it_proposes,
)
lazy from larkfield.designs.guarded import checked, guarded, with_check
lazy from larkfield.designs.prompts import initial_messages
lazy from larkfield.designs.replies import in_plain_words, with_reply, with_true_reply
lazy from larkfield.designs.routes import combine, router
lazy from larkfield.desk.case import NotAllowed
lazy from larkfield.desk.desk import Refused
lazy from larkfield.files import BadInput, home
lazy from larkfield.measure import frames, plots
lazy from larkfield.measure.comparison import changes, compare, floor
lazy from larkfield.measure.economics import Assumptions
lazy from larkfield.measure.export import read_sheet, write_csv, write_sheet
lazy from larkfield.measure.logs import read_logs
lazy from larkfield.measure.recommendation import recommend
lazy from larkfield.measure.report import write_report
lazy from larkfield.measure.statistics import paired_p, pass_k, wilson
lazy from larkfield.models.chat import (
    Answer,
    ProviderError,
    Scripted,
    assistant,
    calls,
    system,
    user,
)
lazy from larkfield.models.profiles import Profile
lazy from larkfield.runtime.bridge import Bridge
lazy from larkfield.runtime.episode import Episode, Limits
lazy from larkfield.runtime.help_desk import HelpDesk
lazy from larkfield.runtime.loop import JsonSteps, ToolCalls, loop
lazy from larkfield.runtime.proposal import Action, Proposal, Stuck, person
lazy from larkfield.runtime.ticket import Ticket
lazy from larkfield.runtime.tool import Failure, result_text, tool
lazy from larkfield.runtime.trace import Read, Run, Said
lazy from larkfield.workbook import show
lazy from larkfield.workbook.approver import Approver
lazy from larkfield.workbook.explorer import Board, Explorer, LogExplorer
lazy from larkfield.workbook.labeller import Labeller

__all__ = [name for name in globals() if not name.startswith("_")]
