"""Prints the Python client's typed events as JSON lines."""

import asyncio
import json
import sys

import msgspec

from bodycue_client import AsyncClient, Client, ClientError


def show(event):
    print(msgspec.json.encode(event).decode(), flush=True)


async def follow(client):
    async for event in client.events(**filters):
        show(event)


options = json.loads(sys.argv[2])
filters = {key: options.pop(key).split(",") for key in ("labels", "include") if key in options}
try:
    if sys.argv[1] == "async":
        asyncio.run(follow(AsyncClient(**options)))
    for event in Client(**options).events(**filters):
        show(event)
except ClientError as error:
    sys.exit(str(error))
