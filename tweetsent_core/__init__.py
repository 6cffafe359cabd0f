"""Sentiment of social posts. docs/python.md describes this API.

Names are imported when first used, so that `import tweetsent_core` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tweetsent_core.bench.results import ExperimentResults as ExperimentResults
    from tweetsent_core.errors import InputError as InputError
    from tweetsent_core.errors import OutputError as OutputError
    from tweetsent_core.errors import PluginError as PluginError
    from tweetsent_core.errors import TweetsentError as TweetsentError
    from tweetsent_core.errors import UsageError as UsageError
    from tweetsent_core.hookspecs import Plugin as Plugin
    from tweetsent_core.hookspecs import hookimpl as hookimpl
    from tweetsent_core.io.options import ReadOptions as ReadOptions
    from tweetsent_core.learning.bootstrapping import Bootstrapped as Bootstrapped
    from tweetsent_core.model.evaluation import Evaluation as Evaluation
    from tweetsent_core.model.model import Model as Model
    from tweetsent_core.model.model import TrainedModel as TrainedModel
    from tweetsent_core.model.results import Explanation as Explanation
    from tweetsent_core.model.results import Predictions as Predictions
    from tweetsent_core.predictor import Predictor as Predictor
    from tweetsent_core.predictor import explain as explain
    from tweetsent_core.predictor import load_model as load_model
    from tweetsent_core.predictor import predict as predict
    from tweetsent_core.recipe import Recipe as Recipe
    from tweetsent_core.recipe import load_recipe as load_recipe
    from tweetsent_core.topics.results import Monitored as Monitored
    from tweetsent_core.workflows.bootstrap import bootstrap as bootstrap
    from tweetsent_core.workflows.bootstrap import bootstrap_files as bootstrap_files
    from tweetsent_core.workflows.evaluate import evaluate as evaluate
    from tweetsent_core.workflows.experiment import check_experiment as check_experiment
    from tweetsent_core.workflows.experiment import experiment as experiment
    from tweetsent_core.workflows.monitor import monitor as monitor
    from tweetsent_core.workflows.monitor import monitor_files as monitor_files
    from tweetsent_core.workflows.normalize import TextNormalizer as TextNormalizer
    from tweetsent_core.workflows.normalize import normalize as normalize
    from tweetsent_core.workflows.normalize_files import normalize_files as normalize_files
    from tweetsent_core.workflows.pack_check import PackReport as PackReport
    from tweetsent_core.workflows.pack_check import check_pack as check_pack
    from tweetsent_core.workflows.pack_new import new_pack as new_pack
    from tweetsent_core.workflows.pack_suggest import Suggestion as Suggestion
    from tweetsent_core.workflows.pack_suggest import suggest_entries as suggest_entries
    from tweetsent_core.workflows.plugins import PluginInfo as PluginInfo
    from tweetsent_core.workflows.plugins import plugins as plugins
    from tweetsent_core.workflows.predict_files import predict_files as predict_files
    from tweetsent_core.workflows.train import train as train
    from tweetsent_core.workflows.train import train_files as train_files

_HOMES = {
    "bench.results": ["ExperimentResults"],
    "errors": ["InputError", "OutputError", "PluginError", "TweetsentError", "UsageError"],
    "hookspecs": ["Plugin", "hookimpl"],
    "io.options": ["ReadOptions"],
    "model.model": ["Model", "TrainedModel"],
    "model.results": ["Explanation", "Predictions"],
    "recipe": ["Recipe", "load_recipe"],
    "learning.bootstrapping": ["Bootstrapped"],
    "workflows.bootstrap": ["bootstrap", "bootstrap_files"],
    "model.evaluation": ["Evaluation"],
    "workflows.evaluate": ["evaluate"],
    "workflows.experiment": ["check_experiment", "experiment"],
    "workflows.monitor": ["monitor", "monitor_files"],
    "topics.results": ["Monitored"],
    "workflows.normalize": ["TextNormalizer", "normalize"],
    "workflows.normalize_files": ["normalize_files"],
    "workflows.pack_check": ["PackReport", "check_pack"],
    "workflows.pack_new": ["new_pack"],
    "workflows.pack_suggest": ["Suggestion", "suggest_entries"],
    "workflows.plugins": ["PluginInfo", "plugins"],
    "predictor": ["Predictor", "explain", "load_model", "predict"],
    "workflows.predict_files": ["predict_files"],
    "workflows.train": ["train", "train_files"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> object:
    if name not in _HOME_OF:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
