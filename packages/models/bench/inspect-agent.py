"""The same turns in Inspect: its ReAct agent, its OpenAI-compatible provider, its trimming and its log."""

import sys

from inspect_ai import Task, eval
from inspect_ai.agent import react
from inspect_ai.dataset import Sample
from inspect_ai.model import CompactionTrim
from inspect_ai.tool import tool

turns, window, log_dir, briefing, result = sys.argv[1:]


@tool
def get_machine_inventory():
    async def execute():
        """Shows each slot's contents and price."""
        return result

    return execute


agent = react(
    prompt=briefing,
    tools=[get_machine_inventory()],
    compaction=CompactionTrim(threshold=int(window), memory=False),
)
task = Task(dataset=[Sample(input="Your work starts now.")], solver=agent, message_limit=2 + 2 * int(turns))
[log] = eval(task, model="openai-api/local/instant", log_dir=log_dir, display="none")
assert log.status == "success", log.error
