from .authoring.suggestions import Suggestion as Suggestion
from .bench.results import ExperimentResults as ExperimentResults
from .errors import (
    InputError as InputError,
    OutputError as OutputError,
    PluginError as PluginError,
    TweetsentError as TweetsentError,
    UsageError as UsageError,
)
from .registry import Plugin as Plugin, hookimpl as hookimpl
from .io.options import ReadOptions as ReadOptions
from .learning.bootstrapping import Bootstrapped as Bootstrapped
from .llm.asking import LargeModel as LargeModel
from .model.metrics import Evaluation as Evaluation
from .model.model import Model as Model, TrainedModel as TrainedModel
from .model.results import Explanation as Explanation, Prediction as Prediction, Predictions as Predictions
from .model_choice import load_model as load_model
from .predictor import Predictor as Predictor, explain as explain, predict as predict
from .recipe import Recipe as Recipe, load_recipe as load_recipe
from .shares.results import Shares as Shares
from .serve.server import run_server as run_server
from .topics.results import Monitored as Monitored
from .workflows.bootstrap import bootstrap as bootstrap, bootstrap_files as bootstrap_files
from .workflows.evaluate import evaluate as evaluate, evaluate_files as evaluate_files
from .workflows.experiment import check_experiment as check_experiment, experiment as experiment
from .workflows.monitor import monitor as monitor, monitor_files as monitor_files
from .workflows.normalize import TextNormalizer as TextNormalizer, normalize as normalize
from .workflows.normalize import normalize_files as normalize_files
from .workflows.pack import PackReport as PackReport, check_pack as check_pack
from .workflows.pack import NewPack as NewPack, new_pack as new_pack
from .workflows.pack import TrainedPack as TrainedPack, train_pack as train_pack
from .workflows.pack import suggest_entries as suggest_entries
from .workflows.plugins import PluginInfo as PluginInfo, plugins as plugins
from .workflows.predict_files import predict_files as predict_files
from .workflows.shares import draw_audit as draw_audit, draw_audit_files as draw_audit_files
from .workflows.shares import estimate_shares as estimate_shares
from .workflows.shares import estimate_shares_files as estimate_shares_files
from .workflows.retrain import Retrained as Retrained, retrain as retrain
from .workflows.train import train as train, train_files as train_files
