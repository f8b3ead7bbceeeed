"""Measures servers through OpenEnv's client. Its arguments are a measure and a JSON file, and it prints JSON."""

import asyncio
import json
import sys
from contextlib import AsyncExitStack
from time import perf_counter

from openenv import GenericEnvClient


async def play(env, actions):
    for action in actions:
        await env.step(action)


async def steps(urls, episodes):
    """Gives each server's steps a second in each episode. The servers take turns, and resets are not timed."""
    rates = [[] for _ in urls]
    for episode in episodes:
        for url, own in zip(urls, rates):
            async with GenericEnvClient(base_url=url) as env:
                await env.reset(**episode["reset"])
                start = perf_counter()
                await play(env, episode["actions"])
                own.append(len(episode["actions"]) / (perf_counter() - start))
    return rates


async def resets(url, rounds):
    """Gives the milliseconds of each reset in each round."""

    async def timed(env, options):
        start = perf_counter()
        await env.reset(**options)
        return 1000 * (perf_counter() - start)

    async with GenericEnvClient(base_url=url) as env:
        return [[await timed(env, options) for options in each] for each in rounds]


async def at_once(url, episodes):
    """Plays all the episodes side by side, and gives their steps while all are still open."""
    async with AsyncExitStack() as stack:
        clients = [GenericEnvClient(base_url=url, message_timeout_s=600) for _ in episodes]
        envs = [await stack.enter_async_context(client) for client in clients]
        await asyncio.gather(*(env.reset(**episode["reset"]) for env, episode in zip(envs, episodes)))
        await asyncio.gather(*(play(env, episode["actions"]) for env, episode in zip(envs, episodes)))
        return [(await env.state())["step_count"] for env in envs]


measure = {"steps": steps, "resets": resets, "at-once": at_once}[sys.argv[1]]
with open(sys.argv[2]) as file:
    print(json.dumps(asyncio.run(measure(**json.load(file)))))
