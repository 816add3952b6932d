"""ST-GCN++ from mmaction2. This file runs in the peer's own environment, which has no bodycue.

stgcn.py export OUT.onnx
stgcn.py train CLIPS.npz CPU_SECONDS
"""

import math
import sys
import time
import types

import numpy as np
import torch

FRAMES, JOINTS, BATCH = 100, 25, 8


def network(classes: int) -> torch.nn.Module:
    """Maps (clips, 1 person, frames, joints, 3) to logits."""
    # The 1.2.0 wheel imports this module, but lacks it.
    for name in ("mmaction.models.localizers.drn", "mmaction.models.localizers.drn.drn"):
        sys.modules[name] = types.ModuleType(name)
        sys.modules[name].DRN = None
    from mmaction.models import STGCN, GCNHead
    from mmaction.utils import register_all_modules

    register_all_modules()
    graph = {"layout": "nturgb+d", "mode": "spatial"}
    backbone = STGCN(graph, num_person=1, gcn_adaptive="init", gcn_with_res=True, tcn_type="mstcn")
    return torch.nn.Sequential(backbone, GCNHead(classes, 256))


def train(path: str, budget_s: float) -> None:
    """Train on one thread for the given CPU time, and print the test accuracy and the number of passes."""
    data = {name: torch.from_numpy(array) for name, array in np.load(path).items()}
    torch.manual_seed(0)
    model = network(int(data["train_labels"].max()) + 1)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    start, seen = time.process_time(), 0
    while (done := (time.process_time() - start) / budget_s) < 1:
        optimiser.param_groups[0]["lr"] = 3e-3 * min(1, 0.1 + 10 * done) * (1 + math.cos(math.pi * done)) / 2
        picked = torch.randint(len(data["train"]), (BATCH,))
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            loss = torch.nn.functional.cross_entropy(model(data["train"][picked]), data["train_labels"][picked])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        seen += BATCH
    with torch.no_grad():
        found = torch.cat([model.eval()(clips).argmax(1) for clips in data["test"].split(BATCH)])
    print((found == data["test_labels"]).float().mean().item(), seen / len(data["train"]))


if __name__ == "__main__":
    torch.set_num_threads(1)
    if sys.argv[1] == "export":
        example = torch.zeros(1, 1, FRAMES, JOINTS, 3)
        torch.onnx.export(network(60).eval(), (example,), sys.argv[2], input_names=["clip"], dynamo=False)
    else:
        train(sys.argv[2], float(sys.argv[3]))
