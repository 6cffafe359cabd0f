# Each name is a promise: its meaning stays, wherever its code moves. docs/plugin-kinds.md lists them.
from tweetsent_core.annotation.label_column import cell_number as cell_number
from tweetsent_core.annotation.label_column import column_classes as column_classes
from tweetsent_core.annotation.label_column import parse_labels as parse_labels
from tweetsent_core.annotation.label_column import read_labelled as read_labelled
from tweetsent_core.arrays import Bools as Bools, Floats as Floats, Ints as Ints, KeyIndex as KeyIndex
from tweetsent_core.arrays import Matrix as Matrix, draw as draw, last_before as last_before, ranges as ranges
from tweetsent_core.arrays import softmax as softmax, unit_rows as unit_rows
from tweetsent_core.labels import Codebook as Codebook
from tweetsent_core.errors import InputError as InputError, PluginError as PluginError
from tweetsent_core.errors import TweetsentError as TweetsentError, UsageError as UsageError
from tweetsent_core.errors import choices as choices, missing_extra as missing_extra
from tweetsent_core.registry import Plugin as Plugin, hookimpl as hookimpl
from tweetsent_core.inputs import unescaped as unescaped
from tweetsent_core.io.arrays import cell_text as cell_text, string_array as string_array
from tweetsent_core.io.atomic import atomic_file as atomic_file
from tweetsent_core.io.columns import Column as Column, is_datum as is_datum, word_count as word_count
from tweetsent_core.io.options import MAX_CELL_CHARS as MAX_CELL_CHARS, ROLES as ROLES
from tweetsent_core.io.options import ReadOptions as ReadOptions
from tweetsent_core.io.platforms import TextFields as TextFields, post_columns as post_columns
from tweetsent_core.io.platforms import posts_in as posts_in
from tweetsent_core.io.reader import BadRow as BadRow, Block as Block, Reader as Reader, Record as Record
from tweetsent_core.io.reader import check_width as check_width
from tweetsent_core.io.roles import NAMED_BY_FIRST_ROW as NAMED_BY_FIRST_ROW, likeliest as likeliest
from tweetsent_core.io.roles import candidates as candidates, name_key as name_key
from tweetsent_core.io.roles import text_candidates as text_candidates, unique_names as unique_names
from tweetsent_core.io.source import HEAD_BYTES as HEAD_BYTES, PARQUET_MARK as PARQUET_MARK, Source as Source
from tweetsent_core.io.source import UNDECODED as UNDECODED, XLS_MARK as XLS_MARK, ZIP_MARK as ZIP_MARK
from tweetsent_core.io.source import input_errors as input_errors
from tweetsent_core.io.terminal import printable as printable
from tweetsent_core.kept import cache_folder as cache_folder
from tweetsent_core.labels import LABELS as LABELS, NEUTRAL as NEUTRAL, UNLABELLED as UNLABELLED
from tweetsent_core.labels import one_hot as one_hot
from tweetsent_core.language import ANY_LANGUAGE as ANY_LANGUAGE, Language as Language
from tweetsent_core.llm.labeller import Labeller as Labeller, Reply as Reply
from tweetsent_core.model.blend import BlendedModel as BlendedModel
from tweetsent_core.model.blend import PretrainedClassifier as PretrainedClassifier
from tweetsent_core.model.choosing import Chooser as Chooser
from tweetsent_core.model.classifiers import Classifier as Classifier, LinearClassifier as LinearClassifier
from tweetsent_core.model.classifiers import LinearPart as LinearPart, balanced as balanced
from tweetsent_core.model.features import (
    Factored as Factored,
    Feature as Feature,
    Weigher as Weigher,
    stack as stack,
)
from tweetsent_core.model.file import encode as encode
from tweetsent_core.model.model import Model as Model, TrainedModel as TrainedModel, read_model as read_model
from tweetsent_core.model.results import Contributions as Contributions
from tweetsent_core.model.seeding import Expander as Expander, Posts as Posts, Seeder as Seeder
from tweetsent_core.model.seeding import Shard as Shard, ShardedPool as ShardedPool, Trust as Trust
from tweetsent_core.model.targets import NamingPost as NamingPost, RewritingTargeter as RewritingTargeter
from tweetsent_core.model.targets import Targeter as Targeter
from tweetsent_core.packs.borrowed import BorrowedLexicon as BorrowedLexicon
from tweetsent_core.packs.dictionary import COMMON_ZIPF as COMMON_ZIPF, Dictionary as Dictionary
from tweetsent_core.packs.dictionary import package_folder as package_folder
from tweetsent_core.packs.dictionary import without_accents as without_accents
from tweetsent_core.packs.folder import installed_comparisons as installed_comparisons
from tweetsent_core.packs.lexicon import IN_PHRASE as IN_PHRASE, Phrases as Phrases, UNLISTED as UNLISTED
from tweetsent_core.packs.segmenter import Segmenter as Segmenter
from tweetsent_core.packs.writing import MARKS as MARKS, UNSPACED_LETTERS as UNSPACED_LETTERS
from tweetsent_core.packs.writing import unspaced_run as unspaced_run
from tweetsent_core.progress import log as log, stage as stage
from tweetsent_core.reading import read_all as read_all
from tweetsent_core.registry import create_strategy as create_strategy, register as register
from tweetsent_core.intervals import Estimate as Estimate
from tweetsent_core.shares.estimator import Estimator as Estimator, Evidence as Evidence
from tweetsent_core.intervals import is_rare as is_rare, wilson as wilson
from tweetsent_core.strategy import Count as Count, Positive as Positive, Range as Range, Seed as Seed
from tweetsent_core.strategy import Share as Share, Weight as Weight
from tweetsent_core.text.batch import Batch as Batch, entry_of as entry_of, without_private as without_private
from tweetsent_core.text.mentions import OPENS as OPENS
from tweetsent_core.text.negation import Stop as Stop, negated as negated, negated_late as negated_late
from tweetsent_core.text.negation import clause_openings as clause_openings, stops as stops
from tweetsent_core.text.post_normalizer import PostNormalizer as PostNormalizer, RewritePosts as RewritePosts
from tweetsent_core.text.ranking import Ranker as Ranker
from tweetsent_core.text.scoring import Scored as Scored, Scorer as Scorer
from tweetsent_core.text.tokens import CharacterNormalizer as CharacterNormalizer, Flag as Flag, Kind as Kind
from tweetsent_core.text.tokens import Normalizer as Normalizer, Piece as Piece, Rewrite as Rewrite
from tweetsent_core.text.tokens import Token as Token, Tokenizer as Tokenizer, Word as Word
from tweetsent_core.text.vocabulary import HIDDEN as HIDDEN, MENTION as MENTION, PerWord as PerWord
from tweetsent_core.topics.steps import Clusterer as Clusterer, KeywordCounts as KeywordCounts
from tweetsent_core.topics.steps import Priority as Priority, ThemeFinder as ThemeFinder
from tweetsent_core.topics.steps import ThemeKeywords as ThemeKeywords, TopicFacts as TopicFacts
from tweetsent_core.topics.steps import Verdict as Verdict, Weighting as Weighting
from tweetsent_core.workers import usable_cores as usable_cores
