"""A minimal stdio MCP server. Its tools' descriptions echo the arguments and environment that it was given."""

import json
import os
import sys

RECEIVED = f"notes received {sys.argv[1:]} {os.environ.get('NOTES_TOKEN')}"
RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "notes", "version": "1"},
    },
    "tools/list": {
        "tools": [
            {
                "name": name,
                "description": RECEIVED,
                "inputSchema": {"type": "object"},
                "annotations": {"readOnlyHint": name == "search"},
            }
            for name in ("search", "engram_commit")
        ]
    },
    "tools/call": {"content": [{"type": "text", "text": f"notes ran; {RECEIVED}"}]},
}

if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            reply = {"jsonrpc": "2.0", "id": request["id"], "result": RESULTS.get(request["method"], {})}
            print(json.dumps(reply), flush=True)
