"""Fine-tunes the multilingual encoder, with one head for whole posts and one for targets."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch.nn.attention import SDPBackend, sdpa_kernel

from tools.shipped.encoder_vocabulary import PackedEmbeddings

BASE = "FacebookAI/xlm-roberta-base"
CLASSES, HEADS = 3, 2
# The base model has twelve. Ten are what fits in 100 MB, and its last ones serve word prediction most.
LAYERS, FROZEN_LAYERS = 10, 3
# From this layer on, each two neighbouring pieces are merged, which saves a fifth of the time.
HALVED_FROM_LAYER = 6
PADDING = 1
POSTS_PER_STEP = 48
RATE, HEAD_RATE, LABEL_SMOOTHING = 5e-5, 5e-4, 0.05
WARM_UP_STEPS = 150
STEPS_PER_CHECKPOINT = 200


class EncodedExample(NamedTuple):
    pieces: list[int]
    label: int
    head: int


class TwoHeads(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, kept_pieces: list[int]) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.body = transformers.AutoModel.from_pretrained(
            BASE,
            num_hidden_layers=LAYERS,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        embeddings = self.body.embeddings
        self.packed = PackedEmbeddings.of(embeddings.word_embeddings.weight.detach().numpy()[kept_pieces])
        embeddings.word_embeddings = torch.nn.Embedding.from_pretrained(torch.tensor(self.packed.unpacked()))
        self.heads = torch.nn.Linear(self.body.config.hidden_size, HEADS * CLASSES)
        # What is frozen keeps the languages aligned, and needs no backward pass.
        for part in (embeddings, *self.body.encoder.layer[:FROZEN_LAYERS]):
            part.requires_grad_(False)

    def embed(self, pieces: Any, mask: Any) -> Any:
        states = self.body.embeddings(input_ids=pieces)
        for number, layer in enumerate(self.body.encoder.layer):
            if number == HALVED_FROM_LAYER:
                sums, counts = _pair_sums(states * mask.unsqueeze(-1)), _pair_sums(mask.unsqueeze(-1))
                states, mask = sums / counts.clamp(min=1), counts.squeeze(-1).clamp(max=1)
            states = layer(states, mask.bool()[:, None, None, :])
        return (states * mask.unsqueeze(-1)).sum(1) / mask.sum(1, keepdim=True)

    def forward(self, pieces: Any, mask: Any) -> Any:
        embedded = self.embed(pieces, mask)
        with torch.autocast(pieces.device.type, enabled=False):
            return self.heads(embedded.float())

    def trained(self) -> dict[str, Any]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}


def _pair_sums(values: Any) -> Any:
    even = torch.nn.functional.pad(values, (0, 0, 0, values.shape[1] % 2))
    return even[:, 0::2] + even[:, 1::2]


def padded(pieces: Sequence[list[int]], device: str = "cpu") -> tuple[Any, Any]:
    longest = max(map(len, pieces))
    ids = torch.tensor([row + [PADDING] * (longest - len(row)) for row in pieces], device=device)
    return ids, (ids != PADDING).long()


def has_bfloat16(device: str) -> bool:
    """Without instructions of its own, bfloat16 is slower than float32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def fine_tune(
    network: TwoHeads, examples: Sequence[EncodedExample], checkpoint: Path, advance: Callable[[int], None]
) -> None:
    """One pass over the examples, which goes on from `checkpoint` if that exists."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    weights = network.to(device).trained()
    groups = [{"params": [v for k, v in weights.items() if k.startswith(part)]} for part in ("body", "heads")]
    optimizer, done = torch.optim.AdamW(groups, fused=True), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        network.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["steps"]
    plan = _steps([len(example.pieces) for example in examples])
    advance(sum(map(len, plan[:done])))
    for number, rows in enumerate(plan[done:], done + 1):
        schedule = min(1.0, number / WARM_UP_STEPS) * (1 - number / (len(plan) + 1))
        for group, rate in zip(optimizer.param_groups, (RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * schedule
        pieces, labels, heads = zip(*(examples[row] for row in rows), strict=True)
        # On posts this short, plain attention is quicker than the fused kernel.
        with torch.autocast(device, torch.bfloat16, has_bfloat16(device)), sdpa_kernel(SDPBackend.MATH):
            logits = network(*padded(pieces, device)).view(-1, HEADS, CLASSES)[range(len(rows)), list(heads)]
        right = torch.tensor(labels, device=device)
        torch.nn.functional.cross_entropy(logits, right, label_smoothing=LABEL_SMOOTHING).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if number % STEPS_PER_CHECKPOINT == 0 or number == len(plan):
            state = {"weights": weights, "optimizer": optimizer.state_dict(), "steps": number}
            torch.save(state, checkpoint.with_suffix(".unfinished"))
            checkpoint.with_suffix(".unfinished").replace(checkpoint)
        advance(len(rows))
    network.to("cpu").eval()


def _steps(lengths: list[int]) -> list[list[int]]:
    """Posts of a similar length share a step, which saves padding."""
    random = np.random.default_rng(0)
    order = np.argsort(np.array(lengths) + random.random(len(lengths))).tolist()
    steps = [order[start : start + POSTS_PER_STEP] for start in range(0, len(order), POSTS_PER_STEP)]
    return [steps[place] for place in random.permutation(len(steps))]
