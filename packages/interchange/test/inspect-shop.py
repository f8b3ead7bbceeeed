"""Has Inspect play a small task with its mock model, and write logs of it to a folder."""

import sys

from inspect_ai import Task, eval
from inspect_ai.agent import react
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageTool, ContentReasoning, ContentText, ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, system_message, use_tools
from inspect_ai.tool import ToolError, tool

MODEL = "mockllm/model"


@tool
def stock():
    async def execute(product: str) -> str:
        """Counts what is on the shelf.

        Args:
            product: The product's name.
        """
        if product != "crème":
            raise ToolError(f"There is no {product}.")
        # Long enough for Inspect to store it as an attachment.
        return "7 units of crème. " + "All are in date. " * 20

    return execute


def play(messages, tools, tool_choice, config):
    done = sum(isinstance(message, ChatMessageTool) for message in messages)
    if done < 2:
        output = ModelOutput.for_tool_call(MODEL, "stock", {"product": ["tea", "crème"][done]}, content="Looking.")
    elif any(each.name == "submit" for each in tools):
        output = ModelOutput.for_tool_call(MODEL, "submit", {"answer": "7"}, content="")
    else:
        output = ModelOutput.from_content(MODEL, [ContentReasoning(reasoning="Seven, then."), ContentText(text="We have 7.")])
    output.usage = ModelUsage(input_tokens=100, input_tokens_cache_read=10 * done, output_tokens=5, total_tokens=105 + 10 * done)
    return output


def write(solver, folder, log_format):
    samples = [Sample(id=name, input=f"What is left at the {name}?", target="7") for name in ["kiosk", "library"]]
    task = Task(name="shop", dataset=samples, solver=solver, scorer=includes())
    [log] = eval(task, get_model(MODEL, custom_outputs=play), log_dir=folder, log_format=log_format, display="none")
    assert log.status == "success", log.error


for log_format in ["eval", "json"]:
    write([system_message("You keep a shop."), use_tools(stock()), generate()], sys.argv[1], log_format)
write(react(tools=[stock()]), f"{sys.argv[1]}/react", "eval")
