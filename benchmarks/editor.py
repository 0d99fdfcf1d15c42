"""How long the language server takes to answer a change."""

import json
import statistics
import subprocess
import time


def median_latency(command, root, file, changes=20):
    with subprocess.Popen([command, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(method, params, **extra):
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **extra}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()

        def wait_for(is_wanted):
            while True:
                length = int(server.stdout.readline().partition(b":")[2])
                while server.stdout.readline().strip():
                    pass
                if is_wanted(json.loads(server.stdout.read(length))):
                    return

        uri, text = (root / file).as_uri(), (root / file).read_text()
        send("initialize", {"rootUri": root.as_uri(), "capabilities": {}}, id=1)
        wait_for(lambda message: message.get("id") == 1)
        send(
            "textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "markdown", "version": 0, "text": text}}
        )
        wait_for(lambda message: message["params"].get("uri") == uri)
        seconds = []
        for version in range(1, changes + 1):
            changed = text.replace("name:", f"context: fork\nagent: nobody{version}\nname:", 1)
            start = time.perf_counter()
            document = {"uri": uri, "version": version}
            send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": changed}]})
            wait_for(lambda message, version=version: f"nobody{version}" in json.dumps(message))
            seconds.append(time.perf_counter() - start)
        server.kill()
    return statistics.median(seconds)
