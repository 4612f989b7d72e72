"""Runs scim2-tester against a service, and prints each of its results as a line of JSON."""

import json
import sys

from httpx2 import Client
from scim2_client.engines.httpx2 import SyncSCIMClient
from scim2_tester import check_server

url, token = sys.argv[1:]
client = SyncSCIMClient(Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60))
for result in check_server(client, seed=1):
    print(json.dumps({"status": result.status.name, "title": result.title, "reason": result.reason}))
