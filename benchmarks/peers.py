"""The 70 recorded agent episodes, replayed through three agent frameworks.

Each gets the same prompt, tools and answers, with its tracing off. Its agent is built once, outside
the timing, and its model just hands over the next answer with no lookup.
"""

import asyncio
import json
import os
from types import SimpleNamespace

from larkfield import Bench
from larkfield.files import RECORDINGS
from larkfield.runtime.tool import result_text

os.environ |= {"LANGSMITH_TRACING": "false", "OPENAI_AGENTS_DISABLE_TRACING": "1"}

bench = Bench(recordings=RECORDINGS)
recorded = [score.run for score in bench.evaluate("agent")]
PROMPT = recorded[0].asks[0].request.messages[0]["content"]
PROPOSE = bench.desk.propose
now = SimpleNamespace()  # the episode under way, and its remaining answers


def episodes():
    for run in recorded:
        now.episode = bench.episode(run.ticket.task_id)
        now.answers = (ask.answer.calls for ask in run.asks)
        yield str(run.ticket)
        # The same proposal from other reads would be no fair race.
        assert sorted(str(read.result) for read in now.episode.reads) == sorted(
            str(read.result) for read in run.reads
        )


def use(name, arguments):
    return result_text(now.episode.use(bench.desk.reads[name], dict(arguments), "model", ()))


def langchain():
    from langchain.agents import create_agent
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult
    from langchain_core.tools import StructuredTool

    class Recorded(BaseChatModel):
        _llm_type = "recorded"

        def bind_tools(self, tools, **_):
            return self

        def _generate(self, messages, stop=None, run_manager=None, **_):
            calls = [
                {"name": call.name, "args": json.loads(call.arguments), "id": call.id}
                for call in next(now.answers)
            ]
            return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=calls))])

    def as_tool(tool, function, **options):
        about = {"name": tool.name, "description": tool.description, "args_schema": tool.arguments}
        return StructuredTool(func=function, **about, **options)

    def propose(**arguments):
        now.proposal = PROPOSE.function(**arguments)
        return "done"

    tools = [
        as_tool(read, lambda name=name, **arguments: use(name, arguments))
        for name, read in bench.desk.reads.items()
    ]
    tools.append(as_tool(PROPOSE, propose, return_direct=True))
    agent = create_agent(Recorded(), tools, system_prompt=PROMPT)

    def run(ticket):
        agent.invoke({"messages": [("user", ticket)]})
        return now.proposal

    return lambda: [run(ticket) for ticket in episodes()]


def openai_agents():
    from agents import Agent, FunctionTool, Model, ModelResponse, Runner, Usage
    from openai.types.responses import ResponseFunctionToolCall

    class Recorded(Model):
        stream_response = None

        async def get_response(self, *_, **__):
            calls = [
                ResponseFunctionToolCall(
                    type="function_call", call_id=c.id, name=c.name, arguments=c.arguments
                )
                for c in next(now.answers)
            ]
            return ModelResponse(output=calls, usage=Usage(), response_id=None)

    def as_tool(tool):
        async def invoke(_, text):
            arguments = dict(tool.arguments.model_validate_json(text))
            if tool is not PROPOSE:
                return use(tool.name, arguments)
            now.proposal = tool.function(**arguments)
            return "done"

        return FunctionTool(
            tool.name, tool.description, tool.schema["function"]["parameters"], invoke
        )

    agent = Agent(
        "support",
        instructions=PROMPT,
        model=Recorded(),
        tools=[as_tool(tool) for tool in bench.desk.agent_tools],
        tool_use_behavior={"stop_at_tool_names": ["propose"]},
    )

    async def run_all():
        return [await Runner.run(agent, ticket) and now.proposal for ticket in episodes()]

    return lambda: asyncio.run(run_all())


def pydantic_ai():
    from pydantic_ai import Agent, ModelResponse, Tool, ToolCallPart, ToolOutput
    from pydantic_ai.models.function import FunctionModel
    from pydantic_ai.usage import RequestUsage

    async def answer(messages, info):
        calls = [ToolCallPart(call.name, call.arguments, call.id) for call in next(now.answers)]
        return ModelResponse(calls, usage=RequestUsage(input_tokens=1))  # or it would estimate it

    def as_tool(tool):
        async def invoke(**arguments):
            return use(tool.name, tool.arguments(**arguments))

        schema = tool.schema["function"]["parameters"]
        return Tool.from_schema(invoke, tool.name, tool.description, schema)

    agent = Agent(
        FunctionModel(answer),
        instructions=PROMPT,
        tools=[as_tool(read) for read in bench.desk.reads.values()],
        output_type=ToolOutput(PROPOSE.arguments, name="propose"),
    )

    async def run_all():
        return [PROPOSE.function(**dict((await agent.run(t)).output)) for t in episodes()]

    return lambda: asyncio.run(run_all())


def larkfield():
    return lambda: [bench.run(task, "agent").proposal for task in bench.tasks]


# Each way to run the 70, and the import that a program using it starts with.
RUNNERS = {
    "larkfield": (larkfield, "from larkfield import Bench"),
    "LangChain": (langchain, "from langchain.agents import create_agent"),
    "openai-agents": (openai_agents, "from agents import Agent"),
    "pydantic-ai": (pydantic_ai, "from pydantic_ai import Agent"),
}
