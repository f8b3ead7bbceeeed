"""OpenEnv's own server, with an environment that does nothing. Its argument is the port."""

import sys

import uvicorn
from openenv.core import CallToolAction, CallToolObservation
from openenv.core.env_server.http_server import create_fastapi_app
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import Observation, State


class DoNothing(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def reset(self, seed=None, episode_id=None, **_):
        return Observation()

    def step(self, action, timeout_s=None, **_):
        return CallToolObservation(tool_name=action.tool_name, result="", reward=0)

    @property
    def state(self):
        return State()


app = create_fastapi_app(DoNothing, CallToolAction, CallToolObservation, max_concurrent_envs=64)
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
