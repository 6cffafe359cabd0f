PLUGINS = [
    ("seeder", "lexicon", "word_lists:LexiconSeeder"),
    ("seeder", "rules", "word_lists:RuleSeeder"),
    ("seeder", "emoticons", "word_lists:EmoticonSeeder"),
    ("seeder", "words", "seed_words:SeedWords"),
    ("seeder", "clustering", "clustering:ClusteringSeeder"),
    ("seeder", "accounts", "columns:AccountSeeder"),
    ("seeder", "labels", "columns:LabelSeeder"),
    ("seeder", "model", "models:ModelSeeder"),
    ("seeder", "teacher", "teacher:TeacherSeeder"),
    ("seeder", "combine", "combine:CombinedSeeder"),
    ("seeder", "accurate", "accurate:AccurateSeeder"),
]
