"""The JavaScript and Unity packages as packages."""

import json
import re
import shutil
import subprocess

from clients.programs import CLIENTS, DRIVERS, NODE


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
    exports, methods, urls, turned = json.loads(subprocess.check_output([*NODE, "--input-type=module", "-e", script]))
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
