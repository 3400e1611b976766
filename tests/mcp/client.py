"""The installed server on real stdio, spoken to line by line."""

import json
import subprocess


class Stdio:
    def __init__(self, office, *arguments, **options):
        self.process = office.start(
            "serve", *arguments, stdin=subprocess.PIPE, encoding="utf-8", **options
        )
        client = {"name": "test", "version": "1"}
        self.hello = self.ask(
            "initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client
        )
        self.send(method="notifications/initialized")

    def send(self, **message):
        print(
            json.dumps({"jsonrpc": "2.0"} | message, ensure_ascii=False),
            file=self.process.stdin,
            flush=True,
        )

    def reply(self, method, **params):
        self.send(id=1, method=method, params=params)
        return json.loads(self.process.stdout.readline())

    def ask(self, method, **params):
        return self.reply(method, **params)["result"]

    def call(self, name, /, **arguments):
        result = self.ask("tools/call", name=name, arguments=arguments)
        assert not result["isError"], result
        return result["structuredContent"]

    def error(self, name, /, **arguments):
        result = self.ask("tools/call", name=name, arguments=arguments)
        assert result["isError"]
        return result["content"][0]["text"]
