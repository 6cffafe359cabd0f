"""Fine-tunes the multilingual encoder, with one head for whole posts and one for targets."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CLASSES, HEADS = 3, 2
FROZEN_LAYERS = 3
# From this layer on, each two neighbouring pieces are merged, which saves a quarter of the time.
HALVED_FROM_LAYER = 6
POSTS_PER_STEP = 32
RATE, HEAD_RATE = 8e-5, 1e-3
WARM_UP_STEPS = 100
STEPS_PER_CHECKPOINT = 200
# The running mean of the weights reaches about a hundred steps back.
MEAN_DECAY = 0.99


class Lesson(NamedTuple):
    pieces: list[int]
    label: int
    head: int


class TwoHeads(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.body = transformers.AutoModel.from_pretrained(
            BASE, add_pooling_layer=False, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        self.heads = torch.nn.Linear(self.body.config.hidden_size, HEADS * CLASSES)
        # What is frozen keeps the languages aligned, and needs no backward pass.
        for part in (self.body.embeddings, *self.body.encoder.layer[:FROZEN_LAYERS]):
            part.requires_grad_(False)

    def forward(self, pieces: Any, mask: Any) -> Any:
        states = self.body.embeddings(input_ids=pieces)
        for number, layer in enumerate(self.body.encoder.layer):
            if number == HALVED_FROM_LAYER:
                sums, counts = _pair_sums(states * mask.unsqueeze(-1)), _pair_sums(mask.unsqueeze(-1))
                states, mask = sums / counts.clamp(min=1), counts.squeeze(-1).clamp(max=1)
            states = layer(states, mask.bool()[:, None, None, :])
        return self.heads((states * mask.unsqueeze(-1)).sum(1) / mask.sum(1, keepdim=True))

    def trained(self) -> dict[str, Any]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    @classmethod
    def load(cls, checkpoint: Path) -> "TwoHeads":
        network = cls()
        network.load_state_dict(torch.load(checkpoint, map_location="cpu")["mean"], strict=False)
        network.eval()
        return network


def _pair_sums(values: Any) -> Any:
    even = torch.nn.functional.pad(values, (0, 0, 0, values.shape[1] % 2))
    return even[:, 0::2] + even[:, 1::2]


def padded(pieces: Sequence[list[int]], device: str = "cpu") -> tuple[Any, Any]:
    longest = max(map(len, pieces))
    ids = torch.tensor([row + [1] * (longest - len(row)) for row in pieces], device=device)
    return ids, (ids != 1).long()


def train_round(
    lessons: Sequence[Lesson],
    checkpoint: Path,
    earlier: Path | None,
    is_last: bool,
    advance: Callable[[int], None],
) -> None:
    """One pass, which goes on from `checkpoint` if that exists. The rate only falls in the last round."""
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = TwoHeads().to(device)
    weights = network.trained()
    rates = (RATE, HEAD_RATE)
    groups = [{"params": [v for k, v in weights.items() if k.startswith(part)]} for part in ("body", "heads")]
    optimizer = torch.optim.AdamW(groups, fused=True)
    mean, done = {name: value.detach().clone() for name, value in weights.items()}, 0
    if start := checkpoint if checkpoint.exists() else earlier:
        saved = torch.load(start, map_location=device)
        network.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        mean, done = saved["mean"], saved["steps"] if start == checkpoint else 0
    plan = _steps([len(lesson.pieces) for lesson in lessons])
    advance(sum(map(len, plan[:done])))
    for number, rows in enumerate(plan[done:], done + 1):
        rising = 1.0 if earlier else min(1.0, number / WARM_UP_STEPS)
        falling = 1 - number / (len(plan) + 1) if is_last else 1.0
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * rising * falling
        pieces, labels, heads = zip(*(lessons[row] for row in rows), strict=True)
        logits = network(*padded(pieces, device)).view(-1, HEADS, CLASSES)[range(len(rows)), list(heads)]
        torch.nn.functional.cross_entropy(logits, torch.tensor(labels, device=device)).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        for name, value in weights.items():
            mean[name].lerp_(value.detach(), 1 - MEAN_DECAY)
        if number % STEPS_PER_CHECKPOINT == 0 or number == len(plan):
            state = {"weights": weights, "mean": mean, "optimizer": optimizer.state_dict(), "steps": number}
            torch.save(state, checkpoint.with_suffix(".unfinished"))
            checkpoint.with_suffix(".unfinished").replace(checkpoint)
        advance(len(rows))


def _steps(lengths: list[int]) -> list[list[int]]:
    """Posts of a similar length share a step, which saves padding."""
    random = np.random.default_rng(0)
    order = np.argsort(np.array(lengths) + random.random(len(lengths))).tolist()
    steps = [order[start : start + POSTS_PER_STEP] for start in range(0, len(order), POSTS_PER_STEP)]
    return [steps[place] for place in random.permutation(len(steps))]
