"""The clients as packages, and what is particular to the JavaScript one."""

import json
import re
import shutil
import subprocess
from typing import get_args

import bodycue_client
from bodycue.server.events import kinds
from bodycue.server.events.messages import type_name
from clients.programs import CLIENTS, DRIVERS, Program
from clients.rig import Proxy
from service import running_service


def test_the_type_declarations_accept_good_use_and_refuse_bad(need):
    tsc = need(shutil.which("tsc"), "needs TypeScript")
    options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "--skipDefaultLibCheck"]
    result = subprocess.run([tsc, *options, DRIVERS / "usage.mts"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_the_declarations_name_what_the_module_has(need):
    need(shutil.which("node"), "needs Node")
    script = f"""import * as module from "{(CLIENTS / "javascript/bodycue.js").as_uri()}";
        const given = ["hall", "hall:80", "wss://hall/cue/v1/events?token=a", "[::1]"];
        const urls = given.map((url) => new module.Client(url).url);
        const methods = Object.getOwnPropertyNames(module.Client.prototype);
        console.log(JSON.stringify([Object.keys(module), methods, urls, module.toWebXR({{ x: 1, y: 2, z: 3 }})]));"""
    exports, methods, urls, turned = json.loads(subprocess.check_output(["node", "--input-type=module", "-e", script]))
    declared = (CLIENTS / "javascript/bodycue.d.ts").read_text()
    assert set(exports) == set(re.findall(r"export (?:const|function|class) (\w+)", declared))
    assert set(methods) == set(re.findall(r"^  (\w+)\(", declared.partition("export class Client")[2], re.M))
    assert urls == ["http://hall:8470", "http://hall", "https://hall/cue", "http://[::1]:8470"]
    assert turned == {"x": -1, "y": 2, "z": -3}


def test_every_unity_asset_has_its_own_meta_file():
    """Unity ignores an asset without one in a package that it cannot write to."""
    root = CLIENTS / "unity"
    assets = [
        path for path in [root / "package.json", root / "Runtime", *root.glob("Runtime/**/*")] if path.suffix != ".meta"
    ]
    guids = {re.search(r"guid: (\w{32})\n", path.with_name(f"{path.name}.meta").read_text())[1] for path in assets}
    assert len(guids) == len(assets)
    assert all(
        (root / sample["path"]).is_dir() for sample in json.loads((root / "package.json").read_text())["samples"]
    )


def test_each_client_knows_the_types_and_samples_of_the_service():
    types = set(map(type_name, kinds.TYPES))
    samples = {name: type_name(kind) for name, kind in kinds.SAMPLES.items()}
    assert types <= set(map(type_name, get_args(bodycue_client.Event)))
    assert {name: type_name(kind) for name, kind in bodycue_client.SAMPLES.items()} == samples

    assert types <= set(re.findall(r'type: "([\w.]+)"', (CLIENTS / "javascript/bodycue.d.ts").read_text()))
    table = re.search(r"SAMPLES = (.*?);", (CLIENTS / "javascript/bodycue.js").read_text(), re.S)[1]
    assert dict(re.findall(r'(\w+): "([\w.]+)"', table)) == samples

    core = "".join(path.read_text() for path in CLIENTS.glob("unity/Runtime/Core/*.cs"))
    constants = dict(re.findall(r'const string (\w+) = "([\w.]+)"', core))
    assert types <= set(constants.values())
    assert {name: constants[type] for name, type in re.findall(r'\["(\w+)"] = EventTypes.(\w+)', core)} == samples


COUNTING_SOCKETS = """
import { Client } from "%s";
const [url] = process.argv.slice(1);
const { fetch } = globalThis;
globalThis.fetch = (...request) => fetch(...request).finally(() => console.log(`{"type": "probe"}`));
class Counted extends WebSocket {
  constructor(address) {
    super(address);
    console.log(`{"type": "socket"}`);
  }
}
new Client(url, { WebSocket: Counted }).subscribe().on("*", (event) => console.log(JSON.stringify(event)));
"""


def test_javascript_opens_no_more_sockets_until_the_service_answers_a_request(need):
    """Firefox would hold back each for longer than the last."""
    need(shutil.which("node"), "needs Node")
    script = COUNTING_SOCKETS % (CLIENTS / "javascript/bodycue.js").as_uri()
    with (
        running_service() as service,
        Proxy(None) as proxy,
        Program(["node", "--input-type=module", "-e", script, proxy.url]) as client,
    ):
        client.wait_for("probe", 3)
        proxy.target = service.port
        client.wait_for("hello")
    kinds_heard = [event["type"] for event in client.events if event["type"] not in ("probe", "heartbeat")]
    assert kinds_heard == ["socket", "disconnected", "socket", "hello"]
