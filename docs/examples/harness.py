"""A harness on openai-agents. Longhaul starts it again whenever its model stops calling tools."""

import asyncio
import json
import os

from agents import Agent, RunConfig, Runner, SQLiteSession
from agents.mcp import MCPServerStreamableHttp

MESSAGE = os.environ["LONGHAUL_MESSAGE"]
RULES = os.environ["LONGHAUL_BRIEFING"].removesuffix(MESSAGE)
# A token is about four characters.
WINDOW = 4 * float(os.environ.get("LONGHAUL_CONTEXT_TOKENS", "inf"))
first_kept = 1


def trim(call):
    """Keeps the opening message and the newest turns. It drops half at a time, which keeps the cache warm."""
    global first_kept
    items = call.model_data.input
    while len(json.dumps(items[first_kept:])) > WINDOW:
        # A turn begins after the last result of the one before.
        is_result = [item.get("type") == "function_call_output" for item in items]
        starts = [at for at in range(first_kept + 1, len(items)) if is_result[at - 1] and not is_result[at]]
        if not starts:
            break
        first_kept = starts[len(starts) // 2]
    call.model_data.input = items[:1] + items[first_kept:]
    return call.model_data


async def main():
    headers = {"Authorization": f"Bearer {os.environ['LONGHAUL_MCP_TOKEN']}"}
    address = {"url": os.environ["LONGHAUL_MCP_URL"], "headers": headers}
    # A call waits while rival seats play, which can take far longer than the default of five seconds.
    async with MCPServerStreamableHttp(address, cache_tools_list=True, client_session_timeout_seconds=3600) as tools:
        agent = Agent(name="owner", instructions=RULES, model=os.environ["LONGHAUL_MODEL"], mcp_servers=[tools])
        # The home folder outlasts a restart, and so does a session that is kept there.
        session = SQLiteSession("run", os.path.expanduser("~/session.db"))
        config = RunConfig(tracing_disabled=True, call_model_input_filter=trim, tool_not_found_behavior="return_error_to_model")
        await Runner.run(agent, MESSAGE, session=session, max_turns=None, run_config=config)


asyncio.run(main())
