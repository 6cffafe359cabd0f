"""The built-in plugins. A strategy is named as "module:Class", so that only those in use are imported."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from tweetsent.plugin import Plugin, hookimpl

RESOURCES = Path(import_module("tweetsent_resources").__path__[0])
STRATEGIES = {
    "normalizer": {
        "unicode": "normalizers.plain:UnicodeRepair",
        "hashtags": "normalizers.hashtags:HashtagSplitter",
        "lowercase": "normalizers.plain:Lowercase",
        "drop": "normalizers.plain:Drop",
        "emoticons": "normalizers.plain:EmoticonWords",
        "laughter": "normalizers.repeats:Laughter",
        "stretch": "normalizers.repeats:Stretch",
        "squeeze": "normalizers.repeats:Squeeze",
        "slang": "normalizers.informal:Slang",
        "rewrites": "normalizers.informal:Rewrites",
        "accents": "normalizers.informal:Accents",
        "vowels": "normalizers.informal:DroppedVowels",
        "reduplication": "normalizers.morphology:Reduplication",
        "loanwords": "normalizers.morphology:Loanwords",
        "compounds": "normalizers.morphology:Compounds",
        "affixes": "normalizers.morphology:AffixStripper",
        "phrases": "normalizers.plain:JoinPhrases",
        "ratings": "normalizers.stand_ins:Ratings",
        "non_answers": "normalizers.stand_ins:NonAnswers",
        "people": "normalizers.stand_ins:People",
        "swaps": "normalizers.informal:Swaps",
        "spelling": "spelling.corrector:SpellingCorrector",
    },
    "seeder": {
        "lexicon": "seeders.word_lists:LexiconSeeder",
        "rules": "seeders.word_lists:RuleSeeder",
        "emoticons": "seeders.word_lists:EmoticonSeeder",
        "words": "seeders.word_lists:SeedWords",
        "clustering": "seeders.clustering:ClusteringSeeder",
        "accounts": "seeders.word_lists:AccountSeeder",
        "labels": "seeders.word_lists:LabelSeeder",
        "model": "seeders.models:ModelSeeder",
        "teacher": "seeders.models:TeacherSeeder",
        "combine": "seeders.combined:CombinedSeeder",
        "column": "seeders.column:ColumnSeeder",
        "accurate": "seeders.models:AccurateSeeder",
        "codebook": "seeders.codebook:CodebookSeeder",
    },
    "expander": {
        "none": "expanders:NoExpansion",
        "em": "em:PublishedEm",
        "steady_em": "em:SteadyEm",
        "close_calls": "em:CloseCalls",
        "guided_em": "em:GuidedEm",
        "adapt": "expanders:Adapt",
        "spread": "expanders:Spread",
    },
    "scorer": {"rules": "scorers:RuleScorer", "optah2012": "scorers:OptahScorer"},
    "feature": {
        "words": "features.tokens:Words",
        "pairs": "features.tokens:Pairs",
        "meaning": "classifiers.multilingual:Embeddings",
        "joined_negation": "features.tokens:JoinedNegation",
        "letters": "features.tokens:Letters",
        "rules": "features.rule_scores:RuleFeatures",
        "context": "features.rule_scores:Context",
        "word_ngrams": "features.ngrams:WordNgrams",
        "char_ngrams": "features.ngrams:CharNgrams",
        "punctuation": "features.counts:Punctuation",
        "emoticons": "features.counts:Emoticons",
        "pos": "features.part_of_speech:PartOfSpeech",
        "clusters": "features.word_clusters:WordClusters",
        "vader": "features.counts:Vader",
        "lexicons": "features.lexicons:Lexicons",
        "role_ngrams": "features.ngrams:RoleNgrams",
        "target_words": "targeters.rewriting:TargetWords",
        "target_parts": "targeters.rewriting:TargetParts",
    },
    "classifier": {
        "naive_bayes": "classifiers.linear:NaiveBayes",
        "maxent": "classifiers.linear:MaximumEntropy",
        "keyword_maxent": "classifiers.linear:KeywordMaxent",
        "svm": "classifiers.linear:LinearSvm",
        "sklearn": "classifiers.scikit_learn:ScikitLearn",
        "two_step": "classifiers.combined:TwoStep",
        "vote": "classifiers.combined:Vote",
        "encoder": "classifiers.encoder:EncoderClassifier",
        "multilingual": "classifiers.multilingual:Multilingual",
    },
    "reader": {
        "csv": "readers.delimited:DelimitedReader",
        "tsv": "readers.delimited:TabReader",
        "tsv-unquoted": "readers.delimited:UnquotedTabReader",
        "json": "readers.json_files:JsonReader",
        "jsonl": "readers.json_files:JsonLinesReader",
        "text": "readers.plain_text:LineReader",
        "whatsapp": "readers.plain_text:WhatsAppReader",
        "xlsx": "readers.workbook:WorkbookReader",
        "parquet": "readers.parquet:ParquetReader",
    },
    "tokenizer": {"tweet": "tokenizers:TweetTokenizer", "spacy": "tokenizers:SpacyTokenizer"},
    "lexicon": {"vader": "scorers:VaderLexicon"},
    "ranker": {
        "kernel": "spelling.thresholds:KernelRanker",
        "edit_distance": "spelling.thresholds:EditDistanceRanker",
        "frequency": "spelling.thresholds:FrequencyRanker",
    },
    "chooser": {"random": "choosers:AtRandom", "margin": "choosers:Margin", "doubt": "choosers:ByDoubt"},
    "labeller": {"openai": "chat_server:ChatServer"},
    "targeter": {
        "weighed": "targeters.weighed:Weighed",
        "clause": "targeters.rewriting:Clause",
        "marks": "targeters.rewriting:Marks",
        "brackets": "targeters.rewriting:Brackets",
    },
    "weighting": {
        "llr": "monitor.weightings:LogLikelihoodRatio",
        "damped_llr": "monitor.weightings:DampedLogLikelihoodRatio",
        "idf": "monitor.weightings:InverseFrequency",
    },
    "clusterer": {
        "agglomerative": "monitor.clusterers:AverageLinkage",
        "related_words": "monitor.clusterers:RelatedWords",
    },
    "themes": {"word_groups": "monitor.themes:WordGroups"},
    "priority": {"any_negative": "monitor.priorities:AnyNegative", "urgency": "monitor.priorities:Urgency"},
    "estimator": {"ppi": "estimators:PredictionPowered", "audit_only": "estimators:AuditOnly"},
}


@hookimpl
def tweetsent_plugins() -> Iterator[Plugin]:
    for code in ("id", "en", "es", "xx"):
        yield Plugin("language", code, RESOURCES / code)
    for file in (RESOURCES / "recipes").glob("*.yaml"):
        yield Plugin("recipe", file.stem, file)
    for kind, classes in STRATEGIES.items():
        for name, path in classes.items():
            yield Plugin(kind, name, f"{__name__}.{path}")
