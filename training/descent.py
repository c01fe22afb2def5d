"""The training loop of both networks, which resumes from its checkpoint."""

import time

import numpy as np
import torch

from motrellis.core.files import replacing

_WARMING_STEPS = 30
_STEPS_A_CHECKPOINT = 50


def descend(first, head_scales, objective, checkpoint, steps, cooling_steps, rate=3e-3):
    """The trained weights, with the heads' scales folded in.

    `objective(weights, step)` returns the loss, and the errors to print.
    """
    parameters = torch.nn.ParameterList(first.values())
    weights = dict(zip(first, parameters, strict=True))
    hidden = [name for name in weights if weights[name].ndim == 2 and name not in head_scales]
    optimisers = [
        torch.optim.Muon([weights[name] for name in hidden], rate, 0.03, 0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(
            [weights[name] for name in weights if name not in hidden], 1e-3, (0.9, 0.98), weight_decay=0
        ),
    ]
    done, history = 0, []
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, weights_only=True)
        for part, state in zip([parameters, *optimisers], states, strict=True):
            part.load_state_dict(state)
    for step in range(done, steps):
        pace = min((step + 1) / _WARMING_STEPS, 1, (steps - step) / cooling_steps)
        loss, errors = objective(weights, step)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * pace
            optimiser.step()
            optimiser.zero_grad()
        history.append(errors.tolist())
        if (step + 1) % _STEPS_A_CHECKPOINT == 0:
            with replacing(checkpoint) as partial:
                torch.save([step + 1, *(part.state_dict() for part in [parameters, *optimisers])], partial)
            recent = np.mean(history[-_STEPS_A_CHECKPOINT:], axis=0).round(4)
            print(time.strftime("%X"), step + 1, recent, flush=True)
    return {
        name: weight.detach().numpy() * head_scales.get(name.split(".")[0], 1)
        for name, weight in weights.items()
    }
