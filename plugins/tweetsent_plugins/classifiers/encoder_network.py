"""Runs and fine-tunes Hugging Face networks. The only module that imports PyTorch."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweetsent.plugin import PluginError, UsageError, log, missing_extra, unescaped
from tweetsent_plugins.classifiers.encoder_cache import Vectors, Weights, digest

try:
    import huggingface_hub.constants
    import torch
    import transformers
except ImportError as error:
    raise missing_extra("An encoder", "encoder") from error

# A download would report the transfer and the tools in use. It is read at each request, so it holds
# even where the caller has imported the library first.
huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True

POSTS_PER_STEP = 32
HEAD_RATE = 1e-3
WARM_UP_SHARE = 0.06


@contextmanager
def _quiet() -> Iterator[None]:
    """Hides transformers' notices and progress bars, and then puts the caller's settings back."""
    logging = transformers.logging
    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()


@contextmanager
def _own_random_numbers() -> Iterator[None]:
    """Dropout draws from PyTorch's global generators, so the caller's state is put back afterwards."""
    with torch.random.fork_rng(range(torch.cuda.device_count())):
        yield


def _loaded(name: str, loader: Any, local_files_only: bool) -> tuple[Path, Any, Any]:
    """The checkpoint's folder, tokenizer and network."""
    config = transformers.utils.cached_file(name, "config.json", local_files_only=local_files_only)
    folder = Path(str(config)).parent
    # A model file or recipe may come from a stranger: no pickled weights and no code from the hub.
    safely = {"trust_remote_code": False, "local_files_only": local_files_only}
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **safely)
    model, found = loader.from_pretrained(
        name,
        output_loading_info=True,
        use_safetensors=True,
        # Given no commit, transformers has the hub convert pickled weights in a public pull request.
        revision=folder.name,
        # It would keep a checkpoint's float16, in which fine-tuning gives NaN.
        dtype=torch.float32,
        **safely,
    )
    if found["missing_keys"] and loader is not transformers.AutoModel:
        raise UsageError(f"'{name}' has no trained classifier, so its answers would be random.")
    return folder, tokenizer, model


class Network:
    """A pretrained encoder, or a ready sentiment model if `with_head`."""

    @_quiet()
    def __init__(self, name: str, max_tokens: int, with_head: bool = False) -> None:
        loader = transformers.AutoModelForSequenceClassification if with_head else transformers.AutoModel
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.with_head = with_head
        try:
            try:
                # Left to itself, transformers asks the hub for news on every run.
                folder, self.tokenizer, self.model = _loaded(name, loader, local_files_only=True)
            except (OSError, ValueError) as error:
                if Path(name).exists() or isinstance(error, UsageError):
                    raise
                log.info("Downloading %s from Hugging Face. No post is sent.", name)
                folder, self.tokenizer, self.model = _loaded(name, loader, local_files_only=False)
        except (OSError, ValueError) as error:
            reason = str(error).splitlines()[0]
            raise PluginError(
                f"Can't load '{name}'. Give a Hugging Face name or a folder of safetensors weights. {reason}"
            ) from error
        self.model.to(self.device).eval()
        self.max_tokens = _within_positions(self.model, max_tokens)
        if self.max_tokens <= (marks := self.tokenizer.num_special_tokens_to_add()):
            raise UsageError(f"max_tokens: must be more than the {marks} that '{name}' adds to every post.")
        self.identity = digest(_revision(name, folder), str((self.max_tokens, with_head, self.model.dtype)))

    @property
    def label_names(self) -> list[str]:
        return [str(name) for _, name in sorted(self.model.config.id2label.items())]

    @staticmethod
    def clean(text: str) -> str:
        """Links and handles cost many word pieces and carry no sentiment."""
        return " ".join(re.sub(r"@\w+", "@user", re.sub(r"https?://\S+", " ", unescaped(text))).split())

    def apply(self, weights: Weights) -> None:
        self.model.load_state_dict({k: torch.from_numpy(v.copy()) for k, v in weights.items()}, strict=False)
        self.identity = digest(self.identity, *(weights[name].tobytes() for name in sorted(weights)))

    def outputs(self, texts: list[str]) -> Vectors:
        """Each text's mean token vector, or its logits if the network has a head."""
        pieces = self._pieces(texts)
        order = np.argsort([len(ids) for ids in pieces], kind="stable")
        with torch.inference_mode():
            parts = [self._forward([pieces[i] for i in step]).cpu().numpy() for step in _steps(order)]
        return np.concatenate(parts)[np.argsort(order)]

    @_own_random_numbers()
    def fine_tune(
        self,
        texts: Sequence[str],
        soft_labels: NDArray[np.float32],
        start: Sequence[NDArray[Any]],
        epochs: int,
        rate: float,
        random_seed: int,
        advance: Callable[[int], None],
    ) -> Weights:
        """The changed weights, with the new head as `head.weight` and `head.bias`.

        `soft_labels` has a row for each text: its class probabilities times its weight.
        `start` holds the head's first weights and bias, or nothing for random ones.
        """
        torch.manual_seed(random_seed)
        random = np.random.default_rng(random_seed)
        # Frozen word vectors keep the languages aligned, and most of the parameters out of the optimiser.
        self.model.get_input_embeddings().requires_grad_(False)
        body = {name: value for name, value in self.model.named_parameters() if value.requires_grad}
        head = torch.nn.Linear(self.model.config.hidden_size, soft_labels.shape[1]).to(self.device)
        for parameter, value in zip(head.parameters(), start, strict=False):
            parameter.data.copy_(torch.tensor(value))
        groups = [{"params": list(body.values()), "lr": rate}, {"params": head.parameters(), "lr": HEAD_RATE}]
        optimizer = torch.optim.AdamW(groups, fused=True)
        pieces = self._pieces(texts)
        lengths = np.array([len(ids) for ids in pieces])
        plan = [step for _ in range(epochs) for step in _shuffled_steps(lengths, random)]
        schedule = transformers.get_linear_schedule_with_warmup(
            optimizer, int(WARM_UP_SHARE * len(plan)), len(plan)
        )
        self.model.train()
        for step in plan:
            logits = head(self._forward([pieces[i] for i in step]))
            wanted = torch.from_numpy(soft_labels[step]).to(self.device)
            (-(wanted * logits.log_softmax(1)).sum(1).mean()).backward()
            torch.nn.utils.clip_grad_norm_(body.values(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            advance(len(step))
        self.model.eval()
        changed = body | {"head.weight": head.weight, "head.bias": head.bias}
        return {name: value.detach().cpu().half().numpy() for name, value in changed.items()}

    @_quiet()
    def _pieces(self, texts: Sequence[str]) -> list[list[int]]:
        valid = [text.encode(errors="replace").decode() for text in texts]
        return list(self.tokenizer(valid, truncation=True, max_length=self.max_tokens)["input_ids"])

    @_quiet()
    def _forward(self, pieces: list[list[int]]) -> Any:
        inputs = self.tokenizer.pad({"input_ids": pieces}, return_tensors="pt").to(self.device)
        with torch.autocast(
            self.device, torch.bfloat16, enabled=self.model.training and self._has_bfloat16()
        ):
            output = self.model(**inputs)
        if self.with_head:
            return output.logits.float()
        mask = inputs["attention_mask"].unsqueeze(-1)
        return (output.last_hidden_state.float() * mask).sum(1) / mask.sum(1)

    def _has_bfloat16(self) -> bool:
        if self.device == "cuda":
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
        return bool(torch.cpu._is_avx512_bf16_supported())


def _within_positions(model: Any, max_tokens: int) -> int:
    """A network fails on more tokens than it has positions for. XLNet's -1 means no limit."""
    positions: int = getattr(model.config, "max_position_embeddings", -1)
    for name, table in model.named_modules():
        # RoBERTa and its kin count positions from after the padding token's number.
        if name.endswith("position_embeddings") and getattr(table, "padding_idx", None) is not None:
            positions -= table.padding_idx + 1
    return min(max_tokens, positions) if positions > 0 else max_tokens


def _revision(name: str, folder: Path) -> str:
    """Changes when the files behind a name do, so that the cache never serves stale vectors."""
    if Path(name).is_dir():
        return str([(str(file.resolve()), file.stat().st_mtime_ns) for file in sorted(folder.iterdir())])
    return f"{name}@{folder.name}"


def _steps(order: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    return (order[start : start + POSTS_PER_STEP] for start in range(0, len(order), POSTS_PER_STEP))


def _shuffled_steps(lengths: NDArray[np.intp], random: np.random.Generator) -> list[NDArray[np.intp]]:
    """Posts of a similar length share a step, which saves padding."""
    steps = list(_steps(np.argsort(lengths + random.random(len(lengths)))))
    return [steps[i] for i in random.permutation(len(steps))]
