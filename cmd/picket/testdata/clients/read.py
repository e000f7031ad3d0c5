"""Read a page with the official Python client.

Usage: read.py PAGE http ENDPOINT TOKEN, or read.py PAGE stdio COMMAND...
"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared._httpx_utils import create_mcp_http_client


async def read(url: str, kind: str, server: str, *rest: str) -> None:
    if kind == "http":
        signed_in = create_mcp_http_client(headers={"Authorization": f"Bearer {rest[0]}"})
        transport = streamable_http_client(server, http_client=signed_in)
    else:
        transport = stdio_client(StdioServerParameters(command=server, args=list(rest), env=dict(os.environ)))
    async with Client(transport) as client:
        await client.list_tools()
        result = await client.call_tool("picket_observe", {"url": url})
        sys.stdout.buffer.write(result.model_dump_json().encode())


asyncio.run(read(*sys.argv[1:]))
