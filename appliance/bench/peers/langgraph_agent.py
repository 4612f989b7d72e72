"""Runs the agent benchmark on LangGraph with its SQLite saver, and prints the seconds that it took.

Its arguments are the model's URL, a folder that holds request.json and ledger.txt, and the number of tasks.
Messages are plain dictionaries and the model is called directly, which spares LangGraph the cost of LangChain.
"""

import asyncio
import json
import operator
import sys
import time
from pathlib import Path
from typing import Annotated, Any, TypedDict

import aiohttp
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, StateGraph


class State(TypedDict):
    messages: Annotated[list[dict[str, Any]], operator.add]


async def main(url: str, folder: Path, tasks: int) -> None:
    first = json.loads((folder / "request.json").read_text())
    async with aiohttp.ClientSession() as http, AsyncSqliteSaver.from_conn_string(str(folder / "graph.db")) as saver:
        await saver.setup()
        await saver.conn.execute("PRAGMA synchronous=FULL")

        async def model(state: State) -> State:
            async with http.post(f"{url}/api/chat", json=first | state) as response:
                return {"messages": [json.loads(await response.read())["message"]]}

        async def tool(state: State) -> State:
            arguments = state["messages"][-1]["tool_calls"][0]["function"]["arguments"]
            content = (folder / arguments["name"]).read_text()[arguments["offset"] :]
            return {"messages": [{"role": "tool", "content": content}]}

        async def route(state: State) -> str:
            return "tool" if state["messages"][-1].get("tool_calls") else str(END)

        graph = StateGraph(State)
        graph.add_node("model", model)
        graph.add_node("tool", tool)
        graph.add_edge(START, "model")
        graph.add_conditional_edges("model", route)
        graph.add_edge("tool", "model")
        agent = graph.compile(checkpointer=saver)

        async def run(task: int) -> None:
            config = {"configurable": {"thread_id": str(task)}, "recursion_limit": 1000}
            await agent.ainvoke({"messages": first["messages"]}, config, durability="sync")

        started = time.perf_counter()
        await asyncio.gather(*(run(task) for task in range(tasks)))
        print(time.perf_counter() - started)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])))
