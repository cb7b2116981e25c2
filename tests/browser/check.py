"""Opens local reports in headless Chromium, and prints as TAP what is wrong with each.

A report must log nothing, request nothing, and pass inspect.js at a wide and a narrow window.
"""

import argparse
import base64
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# The DevTools protocol runs over descriptors 3 and 4, so the browser opens no port.
LAUNCH = """exec timeout 600 chromium-headless-shell --no-sandbox --disable-gpu --no-proxy-server \
--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$0" --remote-debugging-pipe \
3<&0 4>&1 </dev/null >"$0/log" 2>&1"""
COMPLAINTS = ("Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded")
WIDTHS = (500, 1460)


class Browser:
    def __init__(self, profile: str) -> None:
        self.process = subprocess.Popen(
            ["bash", "-c", LAUNCH, profile],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread = b""
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 20)
            if not more:
                sys.exit("Bail out! The browser stopped.")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (message := self.receive()):
            self.events.append(message)
        return message["result"]

    def evaluate(self, script: str) -> Any:
        answer = self.call(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        return answer["result"].get("value", [str(answer)])

    def faults(self, page: Path) -> list[str]:
        address = page.resolve().as_uri()
        self.events.clear()
        self.call("Page.navigate", url=address)
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self.events.append(self.receive())
        faults: list[str] = []
        for width in WIDTHS:
            self.call(
                "Emulation.setDeviceMetricsOverride",
                width=width,
                height=900,
                deviceScaleFactor=1,
                mobile=False,
            )
            faults += self.evaluate(Path(__file__).with_name("inspect.js").read_text())
        for event in self.events:
            if event["method"] in COMPLAINTS:
                faults.append(f"console: {event['params']}")
            if event["method"] == "Network.requestWillBeSent":
                url = event["params"]["request"]["url"]
                if url != address and not url.startswith("data:"):
                    faults.append(f"request: {url}")
        return list(dict.fromkeys(faults))

    def screenshot(self) -> bytes:
        height = min(self.evaluate("document.documentElement.scrollHeight"), 16000)
        clip = {"x": 0, "y": 0, "width": WIDTHS[-1], "height": height, "scale": 1}
        shot = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        return base64.b64decode(shot["data"])

    def close(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        self.process.wait()


def notices_faults(browser: Browser, folder: Path) -> bool:
    """A page that is wrong in each way must fail in each way."""
    page = folder / "faulty.html"
    page.write_text(
        "<img src='absent.png'><script>console.error('broken')</script><figure><svg>"
        "<text y='20'>one</text><text x='-5' y='20'>two</text></svg><code>test</code></figure>"
    )
    found = "\n".join(browser.faults(page))
    kinds = ("request:", "broken", "markup", "overlaps", "clipped", "nothing is drawn")
    return all(kind in found for kind in kinds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+")
    parser.add_argument("--screenshots", action="store_true", help="save a PNG beside each report")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        browser = Browser(folder)
        passed = notices_faults(browser, Path(folder))
        print(f"1..{len(arguments.reports) + 1}")
        print("ok" if passed else "not ok", "- a faulty page fails")
        for page in arguments.reports:
            faults = browser.faults(page)
            print("not ok" if faults else "ok", "-", page.name)
            for fault in faults:
                print("#", fault[:300])
            if arguments.screenshots:
                page.with_suffix(".png").write_bytes(browser.screenshot())
            passed &= not faults
        browser.close()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
